#include <stdio.h>
#include <string.h>

#include "cli/doctor/probe/gl_route.h"
#include "cli/doctor/probe/vulkan_loader.h"
#include "common/offers/gl_offer.h"
#include "common/offers/vulkan_offer.h"
#include "common/util/map.h"
#include "common/util/text.h"

/* Each name once. The offer keeps one copy of it. */
static void say_offer(struct counter_offer *offer, const char *lack)
{
    struct map said = {0};
    ARRAY_FOR_EACH (counter, &offer->counters) {
        uint64_t *count = map_insert(&said, (uintptr_t)counter->name);
        if (count && (*count)++ > 0)
            continue;
        char name[512], meaning[1024];
        snprintf(name, sizeof name, "%s", counter->name);
        snprintf(meaning, sizeof meaning, "%s", counter->meaning);
        text_make_printable(name);
        text_make_printable(meaning);
        say("counter", "%s\t%s\t%s", name, counter->unit, meaning);
    }
    if (offer->counters.count == 0)
        say("lack", "%s", lack);
    map_finish(&said);
    counter_offer_finish(offer);
}

static bool has_performance_queries(VkPhysicalDevice physical)
{
    static VkExtensionProperties extensions[1024];
    uint32_t count = COUNT_OF(extensions);
    TRY(vkEnumerateDeviceExtensionProperties, physical, NULL, &count, extensions);
    while (count > 0 && strcmp(extensions[count - 1].extensionName,
                               VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME) != 0)
        count--;
    return count > 0;
}

static void list_vulkan_counters(void)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    for (uint32_t i = 0, count = vulkan_find_devices(vulkan_open_loader(), devices); i < count;
         i++) {
        VkPhysicalDeviceProperties properties;
        CALL(vkGetPhysicalDeviceProperties, devices[i], &properties);
        say("device", "%s", properties.deviceName);
        uint32_t families = 0;
        if (has_performance_queries(devices[i]))
            CALL(vkGetPhysicalDeviceQueueFamilyProperties, devices[i], &families, NULL);
        struct counter_offer offer = {0};
        for (uint32_t family = 0; family < families; family++)
            vulkan_offer_add(
                &offer,
                (PFN_vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR)vulkan_command(
                    "vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR"),
                devices[i], family);
        say_offer(&offer, vulkan_offer_explain_lack(&properties));
    }
    CALL(vkDestroyInstance, vulkan_instance, NULL);
}

static GLADapiproc look_up(void *route, const char *name)
{
    return (GLADapiproc)((struct gl_route *)route)->look_up(name);
}

bool probe_counters(const char *what)
{
    static GladGLContext calls;
    struct gl_route route;
    if (strcmp(what, "vulkan") == 0) {
        list_vulkan_counters();
        return true;
    }
    if (!gl_route_open(&route, what))
        return false;
    if (!(route.is_es ? gladLoadGLES2ContextUserPtr : gladLoadGLContextUserPtr)(&calls, look_up,
                                                                                &route))
        give_up("the driver does not answer");
    const char *renderer = (const char *)calls.GetString(GL_RENDERER) ?: "";
    say("device", "%s", renderer);
    struct counter_offer offer = {0};
    gl_offer_add(&offer, &calls);
    say_offer(&offer, gl_offer_explain_lack(renderer));
    route.close();
    return true;
}

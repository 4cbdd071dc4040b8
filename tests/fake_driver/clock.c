/* The GPU's counter, and its calibration against the CPU's clocks. */
#include <time.h>
#include <unistd.h>

#include "tests/fake_driver/driver.h"

enum {
    NOISE_US = 3000
};

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

uint64_t now_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t clock_ticks(VkDevice device, uint64_t time_ns)
{
    const double period = (float)config.period_ns;
    double since_zero = (double)(time_ns - device->created_ns) * (1 + config.drift_ppm / 1e6);
    since_zero += config.wrap_after_ms ? -config.wrap_after_ms * NS_PER_MS : 12.5 * NS_PER_S;
    double since_restart =
        (double)(time_ns - device->created_ns) - config.restart_after_ms * NS_PER_MS;
    if (config.restart_after_ms && since_restart >= 0)
        since_zero = since_restart;
    uint64_t mask =
        config.valid_bits < 64 ? (UINT64_C(1) << (int)config.valid_bits) - 1 : UINT64_MAX;
    return (uint64_t)(int64_t)(since_zero / period) & mask;
}

COMMAND(VkResult, vkGetPhysicalDeviceCalibrateableTimeDomainsEXT, VkPhysicalDevice physical,
        uint32_t *count, VkTimeDomainEXT *out)
{
    static const VkTimeDomainEXT domains[] = {VK_TIME_DOMAIN_DEVICE_EXT,
                                              VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT,
                                              VK_TIME_DOMAIN_CLOCK_MONOTONIC_RAW_EXT};
    RULE(config.calibration != CALIBRATION_NONE, "calibration is not offered");
    return enumerate(count, out, domains, COUNT_OF(domains), sizeof *out);
}

/* A noisy reading is one whose thread loses the CPU between the GPU's clock and the others. */
COMMAND(VkResult, vkGetCalibratedTimestampsEXT, VkDevice device, uint32_t count,
        const VkCalibratedTimestampInfoEXT *infos, uint64_t *stamps, uint64_t *deviation)
{
    static atomic_uint readings;
    RULE(device->calibration != CALIBRATION_NONE, "calibration is not enabled");
    uint64_t start = now_ns();
    unsigned number = atomic_fetch_add_explicit(&readings, 1, memory_order_relaxed) + 1;
    if (config.noisy_readings && number % (unsigned)config.noisy_readings == 0)
        usleep(NOISE_US);

    for (uint32_t i = 0; i < count; i++) {
        if (infos[i].timeDomain == VK_TIME_DOMAIN_DEVICE_EXT)
            stamps[i] = clock_ticks(device, start + config.calibration_error_ms * NS_PER_MS);
        else if (infos[i].timeDomain == VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT)
            stamps[i] = now_ns();
        else
            stamps[i] = read_clock(CLOCK_MONOTONIC_RAW);
    }
    *deviation = now_ns() - start;
    return VK_SUCCESS;
}

__attribute__((constructor)) static void register_aliases(void)
{
    entry_register("vkGetPhysicalDeviceCalibrateableTimeDomainsKHR",
                   (PFN_vkVoidFunction)vkGetPhysicalDeviceCalibrateableTimeDomainsEXT);
    entry_register("vkGetCalibratedTimestampsKHR",
                   (PFN_vkVoidFunction)vkGetCalibratedTimestampsEXT);
}

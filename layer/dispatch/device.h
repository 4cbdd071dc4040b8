/* The layer's state for a VkDevice. Its plain fields are fixed once the device exists. */
#pragma once

#include "common/os/lock.h"
#include "layer/dispatch/device_request.h"
#include "layer/dispatch/generated.h"
#include "layer/dispatch/handle_table.h"
#include "layer/timing/query_pool.h"
#include "runtime/gpu/gpu_clock.h"

enum {
    MAX_FAMILIES = 32
};

struct family {
    VkQueueFlags flags;
    uint32_t queue_count; /* that the program created */
    const char *untimed_because;
    struct query_pool slots[QUERY_KIND_COUNT];
    struct family_counters *counters; /* NULL without hardware counters */
};

/* Whether it can neither reset nor copy queries, and the host does both. */
static inline bool family_needs_host(const struct family *family)
{
    return family->slots[QUERY_KIND_TIMESTAMP].reset_on_host;
}

struct device {
    bool follows_work; /* else the GPU is not timed, and command buffers have no log */
    bool times_draws;
    bool counts;
    bool follows_binds;
    bool queries_need_pipelines;
    struct handle_table pipelines;
    struct handle_table command_buffers;
    struct device_dispatch next;

    VkDevice handle;
    VkPhysicalDevice physical;
    const struct instance *instance;
    struct device_abilities abilities;
    PFN_vkSetDeviceLoaderData set_loader_data;
    PFN_vkGetCalibratedTimestampsEXT get_calibrated_timestamps;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    bool counts_hardware;
    bool is_group; /* of several physical devices */
    bool has_display_timing;
    bool may_add_inside_passes;
    bool is_tiler;   /* a stamp drains it, and a semaphore may hold up only some stages */
    bool stamps_lag; /* lavapipe takes a timestamp only when the next one flushes its tiles */

    uint32_t family_count;
    struct family *families;

    atomic_bool program_has_statistics;
    atomic_bool stamps_are_off;
    atomic_bool has_unfinished_work; /* only with --frame-end flush */

    _Atomic uint64_t next_sensors_ns;
    atomic_uint counted_recordings;

    struct handle_table queues;
    struct handle_table command_pools;
    struct handle_table render_passes;
    struct handle_table images;
    struct handle_table image_views;
    struct handle_table shader_modules;
    struct handle_table swapchains;
    struct hud_device *hud; /* NULL without the panel */

    os_mutex clock_lock;
    struct gpu_clock clock;

    os_mutex command_logs_lock;
    struct command_log *spare_command_logs;
    uint32_t spare_command_log_count;
};

/* Programs have one device or a few, so a list beats a hash on the draw path. */
extern HIDDEN struct handle_node *_Atomic device_list;

/* Takes a VkDevice, a VkQueue or a VkCommandBuffer. */
static inline struct device *device_of(const void *handle)
{
    uint64_t key = dispatch_key(handle);
    const struct handle_node *node = atomic_load_explicit(&device_list, memory_order_acquire);
    if (LIKELY(atomic_load_explicit(&node->key, memory_order_acquire) == key))
        return node->value.object;
    while ((node = node->next)) {
        if (atomic_load_explicit(&node->key, memory_order_acquire) == key)
            return node->value.object;
    }
    return NULL;
}

/* The program's own queries of some types forbid ours. */
void device_give_way_to_queries(struct device *device, VkQueryType type);

static inline bool device_gives_way(const struct device *device)
{
    return device->counts &&
           atomic_load_explicit(&device->program_has_statistics, memory_order_relaxed);
}

/* Reads the GPU's clock beside the CPU's, if that is due and the driver can. */
void device_calibrate(struct device *device, uint64_t now_ns);

VKAPI_ATTR VkResult VKAPI_CALL device_create(VkPhysicalDevice physical,
                                             const VkDeviceCreateInfo *info,
                                             const VkAllocationCallbacks *allocator,
                                             VkDevice *handle);
VKAPI_ATTR void VKAPI_CALL device_destroy(VkDevice handle, const VkAllocationCallbacks *allocator);

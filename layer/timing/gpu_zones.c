#include "layer/timing/gpu_zones.h"

#include "common/os/process.h"
#include "layer/timing/pass_tracker.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/recorder/public_api.h"

/*
 * The buffer of each open zone. A scope often outlives its buffer, so an end may look up the
 * handle here, but must not follow it to its device.
 */
static struct handle_node *_Atomic buckets[64];
static struct handle_table open_zones = {buckets, COUNT_OF(buckets) - 1, OS_MUTEX_INIT};

static struct command_buffer *take_open_zone(VkCommandBuffer handle)
{
    if (recording_has_ended() || !handle_table_find(&open_zones, HANDLE_KEY(handle)).object)
        return NULL;
    return handle_table_remove(&open_zones, HANDLE_KEY(handle)).object;
}

static void note_zone_inside_pass(const char *name)
{
    static atomic_bool noted;
    if (!atomic_load_explicit(&noted, memory_order_relaxed) &&
        !atomic_exchange_explicit(&noted, true, memory_order_relaxed))
        log_note("The GPU zone \"%.*s\" began inside a render pass. A pass is timed as a whole, "
                 "under the zones that were open when it began; --gpu draw divides it.",
                 128, name);
}

static drawprof_zone begin_zone(VkCommandBuffer handle, const char *name)
{
    struct device *device = handle && !recording_has_ended() ? device_of(handle) : NULL;
    struct command_buffer *buffer =
        device && device->follows_work ? command_buffer_tracked(device, handle) : NULL;
    if (!buffer)
        return 0;

    os_error_state saved_error = os_save_error();
    name = name ? name : "";
    bool open = handle_table_add_object(&open_zones, HANDLE_KEY(handle), buffer);
    if (open)
        pass_tracker_push_label(buffer, name);
    if (command_buffer_is_inside_pass(buffer))
        note_zone_inside_pass(name);
    os_restore_error(saved_error);
    return open;
}

static void end_zone(VkCommandBuffer handle, drawprof_zone zone)
{
    (void)zone;
    os_error_state saved_error = os_save_error();
    struct command_buffer *buffer = take_open_zone(handle);
    if (buffer)
        pass_tracker_pop_label(buffer);
    os_restore_error(saved_error);
}

void gpu_zones_end_in_buffer(struct command_buffer *buffer)
{
    while (take_open_zone(buffer->handle))
        pass_tracker_pop_label(buffer);
}

void gpu_zones_forget_buffer(const struct command_buffer *buffer)
{
    while (take_open_zone(buffer->handle))
        continue;
}

__attribute__((constructor(PUBLIC_API_JOIN_PRIORITY))) static void join_table(void)
{
    public_api.vulkan_zone_begin = begin_zone;
    public_api.vulkan_zone_end = end_zone;
}

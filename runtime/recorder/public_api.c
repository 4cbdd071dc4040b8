#include "runtime/recorder/public_api.h"

#include "common/os/process.h"
#include "runtime/calls/call_timer.h"
#include "runtime/recorder/frame_ends.h"
#include "runtime/zones/zone_timer.h"

static drawprof_zone begin_no_gl_zone(const char *name)
{
    (void)name;
    return 0;
}

static drawprof_zone begin_no_vulkan_zone(struct VkCommandBuffer_T *buffer, const char *name)
{
    (void)buffer, (void)name;
    return 0;
}

void public_api_mark_frame(void)
{
    os_error_state saved_error = os_save_error();
    struct thread *thread = zone_timer_attach();
    if (thread)
        call_timer_serve_requests(thread);
    os_restore_error(saved_error);
    frame_ends_present(&(struct surface_present){SURFACE_OF_MARKS}, 1);
}

struct drawprof_table public_api = {
    .version = DRAWPROF_TABLE_VERSION,
    .zone_begin = zone_timer_begin,
    .zone_end = zone_timer_end,
    .frame_mark = public_api_mark_frame,
    .gl_zone_begin = begin_no_gl_zone,
    .vulkan_zone_begin = begin_no_vulkan_zone,
};

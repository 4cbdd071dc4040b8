/* The frame mark of drawprof.h, and its GPU zones, which name work as debug groups do. */
#include "runtime/zones/zone_timer.h"

#include "common/util/hash.h"
#include "gl_shim/state/label.h"
#include "gl_shim/timing/pass_tracker.h"
#include "gl_shim/timing/submit_hooks.h"
#include "runtime/recorder/public_api.h"
#include "runtime/zones/zone_warnings.h"

static drawprof_zone token_of(const struct gl_context *context, uint32_t depth)
{
    return (uint64_t)hash_spread((uintptr_t)context) << 32 | depth;
}

/* A stamp can make a software driver render, which is not the CPU zone's own work. */
static void without_zone_time(struct gl_context *context, void (*end_span)(struct gl_context *))
{
    if (context->task == GL_TASK_NONE)
        return;
    zone_timer_pause();
    end_span(context);
    zone_timer_resume();
}

static drawprof_zone begin_zone(const char *name)
{
    struct gl_context *context = gl_current;
    if (!context)
        return 0;
    without_zone_time(context, gl_pass_tracker_change_group);
    gl_group_push(-1, name);
    return token_of(context, context->groups.depth);
}

static void end_zone(drawprof_zone zone)
{
    struct gl_context *context = gl_current;
    uint32_t depth = (uint32_t)zone;
    if (!context || zone != token_of(context, depth) || depth > context->groups.depth) {
        zone_warn_unbalanced(NULL, "of GL was ended twice, or without its context");
        return;
    }
    if (depth < context->groups.depth)
        zone_warn_unbalanced(context->groups.path, "was still open when an outer one ended");
    without_zone_time(context, gl_pass_tracker_change_group);
    for (uint32_t open = context->groups.depth - depth + 1; open > 0; open--)
        gl_group_pop();
}

/* Without swaps, nothing else keeps a pass from running on into the next frame. */
static void mark_frame(void)
{
    if (gl_current) {
        without_zone_time(gl_current, gl_pass_tracker_end_span);
        gl_submit_end();
    }
    public_api_mark_frame();
    gl_expect_draws();
}

__attribute__((constructor(PUBLIC_API_JOIN_PRIORITY))) static void join_table(void)
{
    public_api.gl_zone_begin = begin_zone;
    public_api.gl_zone_end = end_zone;
    public_api.frame_mark = mark_frame;
}

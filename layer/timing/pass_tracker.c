#include "layer/timing/pass_tracker.h"

#include "layer/timing/gpu_zones.h"
#include "layer/timing/hardware_counters.h"
#include "layer/timing/query_writer.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"
#include "runtime/process/self_stats.h"

static bool can_be_timed(const struct command_buffer *buffer, VkCommandBufferUsageFlags usage)
{
    static struct obstacle {
        const char *buffers;
        atomic_flag noted;
    } protected_work = {"protected command buffers", ATOMIC_FLAG_INIT},
      shared_work = {"command buffers that may run on several queues at once", ATOMIC_FLAG_INIT},
      reused_transfers = {"reusable command buffers on a queue for transfers alone",
                          ATOMIC_FLAG_INIT};

    const struct command_pool *pool = buffer->pool;
    if (pool->family->untimed_because ||
        atomic_load_explicit(&pool->device->stamps_are_off, memory_order_relaxed))
        return false;

    bool simultaneous = usage & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    bool runs_once = usage & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT && !simultaneous;
    struct obstacle *obstacle = NULL;
    if (pool->is_protected)
        obstacle = &protected_work;
    /* The buffer's slots are fixed, so two queues could write and reset them at once. */
    else if (simultaneous && !buffer->state.continues_pass && pool->family->queue_count > 1)
        obstacle = &shared_work;
    else if (family_needs_host(pool->family) && !runs_once)
        obstacle = &reused_transfers;

    if (obstacle && !atomic_flag_test_and_set_explicit(&obstacle->noted, memory_order_relaxed))
        log_note("GPU work in %s is not timed.", obstacle->buffers);
    return !obstacle;
}

/* `views` is 0 if the subpass is unknown. */
static void enter_inline_contents(struct command_buffer *buffer, uint32_t views)
{
    bool allowed = buffer->pool->device->may_add_inside_passes && !buffer->state.resets_inline;
    buffer->state.views = allowed ? views : 0;
    query_writer_begin_counting(buffer, buffer->state.views);
}

void pass_tracker_leave_subpass(struct command_buffer *buffer)
{
    /* VUID-vkCmdEndQuery-None-07007: in the subpass where it began. */
    query_writer_end_counting(buffer);
    buffer->state.views = 0;
    buffer->state.draws_have_base = false;
}

void pass_tracker_begin_buffer(struct device *device, VkCommandBuffer handle,
                               const VkCommandBufferBeginInfo *info)
{
    struct command_buffer *buffer = command_buffer_of(device, handle);
    if (!buffer || !buffer->pool->family)
        return;
    command_buffer_reset(device, handle);
    struct recording_state *state = &buffer->state;
    state->command_log = command_log_create(device, buffer->pool->family);
    if (!state->command_log)
        return;

    /* A primary buffer's inheritance is ignored, and may point anywhere. */
    const VkCommandBufferInheritanceInfo *inheritance =
        buffer->secondary ? info->pInheritanceInfo : NULL;
    bool simultaneous = info->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    state->command_log->simultaneous = simultaneous;
    for (int kind = 0; kind < QUERY_KIND_COUNT; kind++)
        state->command_log->slots[kind].expected = buffer->last_slot_counts[kind];
    state->resets_inline = simultaneous && buffer->secondary;
    state->continues_pass =
        inheritance && info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
    state->timed = can_be_timed(buffer, info->flags);
    /* VUID-vkCmdExecuteCommands-pCommandBuffers-00105 */
    state->counted = !inheritance || !inheritance->pipelineStatistics;
    if (state->continues_pass)
        enter_inline_contents(buffer, render_pass_inherited_views(device, inheritance));
}

void pass_tracker_end_pass(struct command_buffer *buffer)
{
    /* VUID-VkSubmitInfo-pCommandBuffers-06015: nothing between a suspend and its resume. */
    if (buffer->state.in_pass && !buffer->state.suspends)
        query_writer_stamp(buffer, LOGGED_END_SPAN, 0);
    hardware_counters_end(buffer);
    buffer->state.in_pass = buffer->state.pass_has_ended = false;
}

void pass_tracker_end_transfers(struct command_buffer *buffer)
{
    if (buffer->state.in_transfers)
        query_writer_stamp(buffer, LOGGED_END_SPAN, 0);
    buffer->state.in_transfers = false;
}

/* A pass is still open here only if a command that this build does not know has ended it. */
static void end_open_span(struct command_buffer *buffer)
{
    pass_tracker_end_pass(buffer);
    pass_tracker_end_transfers(buffer);
}

/* On a tiler, a stamp costs more than the barriers at either end of a buffer do. */
static bool may_stamp_barriers(const struct command_buffer *buffer)
{
    return !buffer->pool->device->is_tiler && !buffer->state.may_be_in_pass &&
           !command_buffer_is_inside_pass(buffer) && !buffer->state.in_transfers;
}

void pass_tracker_begin_barrier(struct command_buffer *buffer)
{
    struct recording_state *state = &buffer->state;
    if (state->pass_has_ended)
        pass_tracker_end_pass(buffer);
    state->can_share_stamp = false;
    if (!may_stamp_barriers(buffer))
        return;
    if (!state->has_stamp)
        query_writer_stamp(buffer, LOGGED_AROUND_BARRIERS, 0);
    state->has_open_barriers = true;
}

void pass_tracker_interrupt(struct command_buffer *buffer)
{
    if (buffer->state.pass_has_ended)
        pass_tracker_end_pass(buffer);
    pass_tracker_end_transfers(buffer);
    if (buffer->state.has_open_barriers)
        query_writer_stamp(buffer, LOGGED_AROUND_BARRIERS, 0);
    buffer->state.has_stamp = buffer->state.can_share_stamp = false;
}

void pass_tracker_begin_wait(struct command_buffer *buffer)
{
    pass_tracker_interrupt(buffer);
    query_writer_log(buffer, LOGGED_WAIT, 0);
}

void pass_tracker_end_unknown_pass(struct command_buffer *buffer)
{
    pass_tracker_leave_subpass(buffer);
    buffer->state.pass_has_ended = buffer->state.in_pass;
}

void pass_tracker_lose_track(struct command_buffer *buffer)
{
    pass_tracker_interrupt(buffer);
    pass_tracker_stop_counting(buffer);
    pass_tracker_leave_subpass(buffer);
    buffer->state.may_be_in_pass = true;
}

void pass_tracker_end_buffer(struct command_buffer *buffer)
{
    pass_tracker_leave_subpass(buffer);
    pass_tracker_end_pass(buffer);
    pass_tracker_interrupt(buffer);
    for (int kind = 0; kind < QUERY_KIND_COUNT; kind++)
        buffer->last_slot_counts[kind] = buffer->state.command_log->slots[kind].count;
    gpu_zones_end_in_buffer(buffer);
    if (buffer->state.own_ticks)
        self_stats_add_cost(COST_HOOKS, clock_ticks_to_ns(buffer->state.own_ticks));
}

void pass_tracker_cross_gap(struct command_buffer *buffer, bool resumes, enum gap gap_afterwards)
{
    struct command_log *command_log = buffer->state.command_log;
    if (resumes && command_log->gap_at_end == GAP_AS_BEFORE) {
        command_log->resumes = true;
        buffer->state.resets_inline |= command_log->simultaneous;
    }
    if (gap_afterwards != GAP_AS_BEFORE)
        command_log->gap_at_end = gap_afterwards;
}

static void begin_pass(struct command_buffer *buffer, struct render_pass pass,
                       VkRenderingFlags flags, bool is_inline)
{
    struct recording_state *state = &buffer->state;
    bool resumes = flags & VK_RENDERING_RESUMING_BIT;
    state->pass = pass;
    if (!resumes) {
        end_open_span(buffer);
        hardware_counters_begin(buffer, is_inline && !(flags & VK_RENDERING_SUSPENDING_BIT));
        query_writer_stamp(buffer, LOGGED_BEGIN_PASS,
                           command_log_keep(state->command_log, &pass.shape, sizeof pass.shape));
        hardware_counters_log(buffer);
    }
    state->in_pass = true;
    state->may_be_in_pass = state->pass_has_ended = false;
    state->subpass = 0;
    state->suspends = flags & VK_RENDERING_SUSPENDING_BIT;
    pass_tracker_cross_gap(buffer, resumes, state->suspends ? GAP_OPEN : GAP_CLOSED);
}

void pass_tracker_begin_pass(struct command_buffer *buffer, const VkRenderPassBeginInfo *info,
                             VkSubpassContents contents)
{
    struct render_pass pass = render_pass_of_begin(buffer->pool->device, info);
    /* A later subpass could hold secondaries. */
    bool has_one_subpass = pass.views[0] && !pass.views[1];
    begin_pass(buffer, pass, 0, has_one_subpass && contents == VK_SUBPASS_CONTENTS_INLINE);
}

void pass_tracker_begin_rendering(struct command_buffer *buffer, const VkRenderingInfo *info)
{
    begin_pass(buffer, render_pass_of_rendering(buffer->pool->device, info), info->flags,
               !(info->flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT));
}

void pass_tracker_enter_subpass(struct command_buffer *buffer, VkSubpassContents contents)
{
    if (!buffer->state.in_pass)
        return;
    uint32_t subpass = buffer->state.subpass++;
    if (contents != VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS)
        enter_inline_contents(buffer,
                              subpass < PASS_MAX_SUBPASSES ? buffer->state.pass.views[subpass] : 0);
}

void pass_tracker_enter_rendering(struct command_buffer *buffer, const VkRenderingInfo *info)
{
    enum {
        RENDERING_CONTENTS_INLINE_BIT = 0x10
    }; /* newer than the oldest headers we build with */
    bool only_secondaries = info->flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT &&
                            !(info->flags & RENDERING_CONTENTS_INLINE_BIT);
    if (!only_secondaries)
        pass_tracker_enter_subpass(buffer, VK_SUBPASS_CONTENTS_INLINE);
}

/* A draw's time runs from the stamp after the draw before it, so it takes one stamp and not two. */
void pass_tracker_begin_draw(struct command_buffer *buffer)
{
    if (!buffer->state.draws_have_base) {
        query_writer_stamp_in_pass(buffer, LOGGED_BEFORE_DRAWS, 0);
        buffer->state.draws_have_base = true;
    }
}

void pass_tracker_end_draw(struct command_buffer *buffer)
{
    query_writer_stamp_in_pass(buffer, LOGGED_DRAW, buffer->state.pipelines[BIND_POINT_GRAPHICS]);
}

void pass_tracker_stop_counting(struct command_buffer *buffer)
{
    if (buffer->state.counting) {
        query_writer_end_counting(buffer);
        query_writer_log(buffer, LOGGED_STATISTICS, 0);
    }
}

void pass_tracker_push_constants(struct command_buffer *buffer, VkShaderStageFlags stages)
{
    buffer->state.pushed_stages |= stages;
}

void pass_tracker_begin_dispatch(struct command_buffer *buffer, bool counted)
{
    const struct recording_state *state = &buffer->state;
    bool pass_may_have_ended =
        state->pass_has_ended || (state->may_be_in_pass && counted && !state->continues_pass &&
                                  buffer->pool->device->may_add_inside_passes);
    /* Some extensions allow dispatches inside a pass, whose time then covers them. */
    if (command_buffer_is_inside_pass(buffer) && !pass_may_have_ended)
        return;
    end_open_span(buffer);
    hardware_counters_begin(buffer, !state->may_be_in_pass);
    query_writer_stamp(buffer, LOGGED_BEGIN_DISPATCH, 0);
    hardware_counters_log(buffer);
    buffer->state.in_dispatch = true;
    if (counted)
        query_writer_begin_counting(buffer, 1);
}

void pass_tracker_end_dispatch(struct command_buffer *buffer, enum bind_point point)
{
    if (!buffer->state.in_dispatch)
        return;
    query_writer_end_counting(buffer);
    query_writer_stamp(buffer, LOGGED_END_DISPATCH, buffer->state.pipelines[point]);
    hardware_counters_end(buffer);
    buffer->state.in_dispatch = false;
}

void pass_tracker_begin_transfer(struct command_buffer *buffer)
{
    if (buffer->state.in_transfers || buffer->state.continues_pass)
        return;
    pass_tracker_end_pass(buffer);
    query_writer_stamp(buffer, LOGGED_BEGIN_TRANSFERS, 0);
    buffer->state.in_transfers = true;
}

void pass_tracker_push_label(struct command_buffer *buffer, const char *label)
{
    pass_tracker_end_transfers(buffer);
    query_writer_log(buffer, LOGGED_PUSH_LABEL,
                     command_log_keep_label(buffer->state.command_log, label));
}

void pass_tracker_pop_label(struct command_buffer *buffer)
{
    pass_tracker_end_transfers(buffer);
    query_writer_log(buffer, LOGGED_POP_LABEL, 0);
}

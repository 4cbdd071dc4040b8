#include "layer/timing/pass_tracker.h"

#include "layer/dispatch/unknown_commands.h"
#include "layer/timing/gpu_zones.h"
#include "layer/timing/query_writer.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"
#include "runtime/process/self_stats.h"

struct command_buffer *work_buffer(const struct device *device, VkCommandBuffer handle)
{
    struct command_buffer *buffer = command_buffer_of(device, handle);
    return buffer && buffer->state.recording ? buffer : NULL;
}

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
    bool allowed = buffer->pool->device->may_add_inside_passes && !buffer->state.resets_inline &&
                   !unknown_commands_shape_passes();
    buffer->state.views = allowed ? views : 0;
    queries_begin_counting(buffer, buffer->state.views);
}

static void leave_subpass(struct command_buffer *buffer)
{
    /* VUID-vkCmdEndQuery-None-07007: in the subpass where it began. */
    queries_end_counting(buffer);
    buffer->state.views = 0;
    buffer->state.draws_have_base = false;
}

void work_begin_buffer(struct device *device, VkCommandBuffer handle,
                       const VkCommandBufferBeginInfo *info)
{
    struct command_buffer *buffer = command_buffer_of(device, handle);
    if (!buffer)
        return;
    command_buffer_reset(device, handle);
    struct recording_state *state = &buffer->state;
    state->recording = recording_create(device, buffer->pool->family);
    if (!state->recording)
        return;

    /* A primary buffer's inheritance is ignored, and may point anywhere. */
    const VkCommandBufferInheritanceInfo *inheritance =
        buffer->secondary ? info->pInheritanceInfo : NULL;
    bool simultaneous = info->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
    state->recording->simultaneous = simultaneous;
    state->resets_inline = simultaneous && buffer->secondary;
    state->continues_pass =
        inheritance && info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
    state->timed = can_be_timed(buffer, info->flags);
    /* VUID-vkCmdExecuteCommands-pCommandBuffers-00105 */
    state->counted = !inheritance || !inheritance->pipelineStatistics;
    if (state->continues_pass)
        enter_inline_contents(buffer, render_pass_inherited_views(device, inheritance));
}

static void end_pass(struct command_buffer *buffer)
{
    /* VUID-VkSubmitInfo-pCommandBuffers-06015: nothing between a suspend and its resume. */
    if (buffer->state.in_pass && !buffer->state.suspends)
        queries_stamp(buffer, STEP_END_SPAN, 0);
    buffer->state.in_pass = false;
}

static void end_transfers(struct command_buffer *buffer)
{
    if (buffer->state.in_transfers)
        queries_stamp(buffer, STEP_END_SPAN, 0);
    buffer->state.in_transfers = false;
}

/* A pass is still open here only if a command that this build does not know has ended it. */
static void end_open_span(struct command_buffer *buffer)
{
    end_pass(buffer);
    end_transfers(buffer);
}

void work_end_buffer(struct device *device, VkCommandBuffer handle)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (!buffer)
        return;
    leave_subpass(buffer);
    end_open_span(buffer);
    user_zones_end_in_buffer(buffer);
    if (buffer->state.own_ticks)
        self_stats_add_cost(COST_HOOKS, clock_ticks_to_ns(buffer->state.own_ticks));
}

void work_cross_gap(struct command_buffer *buffer, bool resumes, enum gap gap_afterwards)
{
    struct recording *recording = buffer->state.recording;
    if (resumes && recording->gap_at_end == GAP_AS_BEFORE) {
        recording->resumes = true;
        buffer->state.resets_inline |= recording->simultaneous;
    }
    if (gap_afterwards != GAP_AS_BEFORE)
        recording->gap_at_end = gap_afterwards;
}

static void begin_pass(struct command_buffer *buffer, struct render_pass pass,
                       VkRenderingFlags flags)
{
    struct recording_state *state = &buffer->state;
    bool resumes = flags & VK_RENDERING_RESUMING_BIT;
    state->pass = pass;
    if (!resumes) {
        end_open_span(buffer);
        queries_stamp(buffer, STEP_BEGIN_PASS,
                      recording_keep(state->recording, &pass.shape, sizeof pass.shape));
    }
    state->in_pass = true;
    state->subpass = 0;
    state->suspends = flags & VK_RENDERING_SUSPENDING_BIT;
    work_cross_gap(buffer, resumes, state->suspends ? GAP_OPEN : GAP_CLOSED);
}

void work_begin_pass(struct device *device, VkCommandBuffer handle,
                     const VkRenderPassBeginInfo *info)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (buffer)
        begin_pass(buffer, render_pass_of_begin(device, info), 0);
}

void work_begin_rendering(struct device *device, VkCommandBuffer handle,
                          const VkRenderingInfo *info)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (buffer)
        begin_pass(buffer, render_pass_of_rendering(device, info), info->flags);
}

void work_enter_subpass(struct device *device, VkCommandBuffer handle, VkSubpassContents contents)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (!buffer || !buffer->state.in_pass)
        return;
    uint32_t subpass = buffer->state.subpass++;
    if (contents != VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS)
        enter_inline_contents(buffer,
                              subpass < PASS_MAX_SUBPASSES ? buffer->state.pass.views[subpass] : 0);
}

void work_enter_rendering(struct device *device, VkCommandBuffer handle,
                          const VkRenderingInfo *info)
{
    enum {
        RENDERING_CONTENTS_INLINE_BIT = 0x10
    }; /* newer than the oldest headers we build with */
    bool only_secondaries = info->flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT &&
                            !(info->flags & RENDERING_CONTENTS_INLINE_BIT);
    if (!only_secondaries)
        work_enter_subpass(device, handle, VK_SUBPASS_CONTENTS_INLINE);
}

void work_leave_subpass(struct device *device, VkCommandBuffer handle)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (buffer)
        leave_subpass(buffer);
}

void work_end_pass(struct device *device, VkCommandBuffer handle)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (buffer)
        end_pass(buffer);
}

/* A draw's time runs from the stamp after the draw before it, so it takes one stamp and not two. */
void work_begin_draw(struct device *device, VkCommandBuffer handle)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (buffer && !buffer->state.draws_have_base) {
        queries_stamp_in_pass(buffer, STEP_BEFORE_DRAWS, 0);
        buffer->state.draws_have_base = true;
    }
}

void work_end_draw(struct device *device, VkCommandBuffer handle)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (buffer)
        queries_stamp_in_pass(buffer, STEP_DRAW, buffer->state.pipelines[BOUND_GRAPHICS]);
}

void work_stop_counting(struct device *device, VkCommandBuffer handle)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (buffer && buffer->state.counting) {
        queries_end_counting(buffer);
        queries_log(buffer, STEP_STATISTICS, 0);
    }
}

void work_push_constants(struct device *device, VkCommandBuffer handle, VkShaderStageFlags stages)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (buffer)
        buffer->state.pushed_stages |= stages;
}

/* Some extensions allow dispatches inside a pass, whose time then covers them. */
static bool is_inside_pass(const struct command_buffer *buffer)
{
    return buffer->state.continues_pass || buffer->state.in_pass;
}

void work_begin_dispatch(struct device *device, VkCommandBuffer handle, bool counted)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (!buffer)
        return;
    bool pass_may_have_ended = counted && device->may_add_inside_passes &&
                               !buffer->state.continues_pass && unknown_commands_shape_passes();
    if (is_inside_pass(buffer) && !pass_may_have_ended)
        return;
    end_open_span(buffer);
    queries_stamp(buffer, STEP_BEGIN_DISPATCH, 0);
    buffer->state.in_dispatch = true;
    if (counted)
        queries_begin_counting(buffer, 1);
}

void work_end_dispatch(struct device *device, VkCommandBuffer handle, enum bound bound)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (!buffer || !buffer->state.in_dispatch)
        return;
    queries_end_counting(buffer);
    queries_stamp(buffer, STEP_END_DISPATCH, buffer->state.pipelines[bound]);
    buffer->state.in_dispatch = false;
}

void work_begin_transfer(struct device *device, VkCommandBuffer handle)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (!buffer || buffer->state.in_transfers || buffer->state.continues_pass)
        return;
    end_pass(buffer);
    queries_stamp(buffer, STEP_BEGIN_TRANSFERS, 0);
    buffer->state.in_transfers = true;
}

void work_end_transfers(struct device *device, VkCommandBuffer handle)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (buffer)
        end_transfers(buffer);
}

void work_push_label(struct device *device, VkCommandBuffer handle, const char *label)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (!buffer)
        return;
    end_transfers(buffer);
    queries_log(buffer, STEP_PUSH_LABEL, recording_keep_label(buffer->state.recording, label));
}

void work_pop_label(struct device *device, VkCommandBuffer handle)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (!buffer)
        return;
    end_transfers(buffer);
    queries_log(buffer, STEP_POP_LABEL, 0);
}

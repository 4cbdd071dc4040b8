#include "layer/timing/query_writer.h"

#include "runtime/process/clock.h"
#include "runtime/process/log.h"

enum {
    LAVAPIPE_TILE_SIZE = 64
};

/* If there is no memory for the log, its slots are still reset and copied with the others. */
static void append_to_log(struct command_buffer *buffer, struct logged_command logged)
{
    (void)ARRAY_PUSH(&buffer->state.command_log->commands, logged);
}

void query_writer_log(struct command_buffer *buffer, enum logged_kind kind, uint32_t detail)
{
    append_to_log(buffer, (struct logged_command){kind, NO_SLOT, detail});
}

static struct query_slot take(struct command_buffer *buffer, enum query_kind kind, uint32_t count)
{
    struct device *device = buffer->pool->device;
    if (!buffer->state.timed || count == 0)
        return (struct query_slot){NO_SLOT};

    struct query_slot slot =
        query_list_take(&buffer->state.command_log->slots[kind], device, count);
    if (slot.number != NO_SLOT && buffer->state.resets_inline)
        device->next.vkCmdResetQueryPool(buffer->handle, slot.pool, slot.query, count);
    return slot;
}

/* At the bottom of the pipe, so that a span begins when the work before it has finished. */
static uint32_t write_timestamp(struct command_buffer *buffer, uint32_t views)
{
    uint64_t start = clock_ticks();
    struct query_slot slot = take(buffer, QUERY_KIND_TIMESTAMP, views);
    if (slot.number != NO_SLOT)
        buffer->pool->device->next.vkCmdWriteTimestamp(
            buffer->handle, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, slot.pool, slot.query);
    buffer->state.own_ticks += subtract_or_zero(clock_ticks(), start);
    return slot.number;
}

static bool is_one_tile(const struct recording_state *state)
{
    VkExtent2D extent = state->pass.shape.extent;
    return !state->continues_pass && MAX(extent.width, extent.height) <= LAVAPIPE_TILE_SIZE;
}

/* Whether a stamp goes into each tile's bin with the next draw, unless another stamp flushes it. */
static bool stamp_needs_flush(const struct command_buffer *buffer)
{
    return buffer->pool->device->stamps_lag && !is_one_tile(&buffer->state);
}

void query_writer_stamp(struct command_buffer *buffer, enum logged_kind kind, uint32_t detail)
{
    struct recording_state *state = &buffer->state;
    bool ends_span = kind == LOGGED_END_SPAN || kind == LOGGED_END_DISPATCH;
    if (ends_span || !state->can_share_stamp)
        state->last_stamp = write_timestamp(buffer, 1);
    append_to_log(buffer, (struct logged_command){kind, state->last_stamp, detail});
    state->has_stamp = true;
    state->has_open_barriers = false;
    state->can_share_stamp = ends_span && buffer->pool->device->is_tiler;
    if (kind == LOGGED_BEGIN_PASS && stamp_needs_flush(buffer))
        write_timestamp(buffer, 1);
}

void query_writer_stamp_in_pass(struct command_buffer *buffer, enum logged_kind kind,
                                uint32_t detail)
{
    /* VUID-vkCmdWriteTimestamp-query-00831: a slot for each view. The first holds the time. */
    uint32_t views = buffer->state.views;
    append_to_log(buffer, (struct logged_command){kind, write_timestamp(buffer, views), detail});
    if (stamp_needs_flush(buffer)) {
        /* A flush visits every tile, which takes longer than a small draw. So it is timed too. */
        append_to_log(buffer,
                      (struct logged_command){LOGGED_IDLE_FLUSH, write_timestamp(buffer, views)});
        write_timestamp(buffer, views);
    }
}

/* Old lavapipe crashes on a query after constants were pushed to a stage that has no pipeline. */
static bool query_would_crash(const struct command_buffer *buffer)
{
    const struct recording_state *state = &buffer->state;
    return buffer->pool->device->queries_need_pipelines &&
           ((state->pushed_stages & VK_SHADER_STAGE_ALL_GRAPHICS &&
             !state->pipelines[BIND_POINT_GRAPHICS]) ||
            (state->pushed_stages & VK_SHADER_STAGE_COMPUTE_BIT &&
             !state->pipelines[BIND_POINT_COMPUTE]));
}

void query_writer_begin_counting(struct command_buffer *buffer, uint32_t views)
{
    struct device *device = buffer->pool->device;
    struct recording_state *state = &buffer->state;
    if (!device->counts)
        return;

    bool would_crash = query_would_crash(buffer);
    if (would_crash)
        log_note(
            "Counters leave out work that pushes constants to a stage without a pipeline: this "
            "version of lavapipe crashes on a query there.");
    bool allowed = state->counted && !device_gives_way(device) && !would_crash;
    state->statistics = take(buffer, QUERY_KIND_STATISTICS, allowed ? views : 0);
    state->counting = state->statistics.number != NO_SLOT;
    append_to_log(buffer,
                  (struct logged_command){LOGGED_STATISTICS, state->statistics.number, views});
    if (state->counting)
        device->next.vkCmdBeginQuery(buffer->handle, state->statistics.pool,
                                     state->statistics.query, 0);
}

void query_writer_end_counting(struct command_buffer *buffer)
{
    struct recording_state *state = &buffer->state;
    if (state->counting)
        buffer->pool->device->next.vkCmdEndQuery(buffer->handle, state->statistics.pool,
                                                 state->statistics.query);
    state->counting = false;
}

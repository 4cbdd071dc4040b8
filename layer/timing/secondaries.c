#include "layer/timing/secondaries.h"

#include "layer/timing/hardware_counters.h"
#include "layer/timing/pass_tracker.h"
#include "layer/timing/query_writer.h"

enum {
    SAVED_WORDS = 8192
};

/* The earlier execution whose results this one would overwrite, if they can be saved. */
static struct secondary *find_execution_to_save(struct command_log *parent,
                                                const struct command_log *child)
{
    if (!child->simultaneous || command_log_words(child) == 0 || child->resumes ||
        parent->gap_at_end == GAP_OPEN ||
        parent->saved_words + command_log_words(child) > SAVED_WORDS)
        return NULL;
    for (size_t i = parent->secondaries.count; i-- > 0;) {
        if (parent->secondaries.items[i].command_log == child)
            return &parent->secondaries.items[i];
    }
    return NULL;
}

static bool has_room_to_save(struct command_log *parent)
{
    return parent->saved.handle ||
           host_buffer_init(&parent->saved, parent->device, SAVED_WORDS * sizeof(uint64_t));
}

static void save(struct command_buffer *buffer, struct secondary *execution)
{
    struct command_log *parent = buffer->state.command_log;
    execution->saved_at = parent->saved_words;
    parent->saved_words += command_log_words(execution->command_log);
    command_log_record_copy(execution->command_log, buffer->handle, parent->saved.handle,
                            execution->saved_at * sizeof(uint64_t));
}

void secondaries_execute(struct command_buffer *buffer, uint32_t *count,
                         const VkCommandBuffer **secondaries)
{
    const struct device *device = buffer->pool->device;
    struct recording_state *state = &buffer->state;
    struct command_log *parent = state->command_log;
    pass_tracker_interrupt(buffer);
    /* VUID-vkCmdExecuteCommands-commandBuffer-00101: the secondaries count for themselves. */
    state->resumes_counting = state->counting;
    query_writer_end_counting(buffer);
    /* Still active only if an unknown command has ended the pass. */
    hardware_counters_end(buffer);
    state->draws_have_base = false;

    uint32_t executed = 0;
    for (uint32_t i = 0; i < *count; i++) {
        const struct command_buffer *secondary = command_buffer_tracked(device, (*secondaries)[i]);
        if (!secondary)
            continue;
        struct command_log *child = secondary->state.command_log;
        struct secondary *earlier =
            buffer->secondary ? NULL : find_execution_to_save(parent, child);
        if (earlier && has_room_to_save(parent)) {
            if (i > executed)
                device->next.vkCmdExecuteCommands(buffer->handle, i - executed,
                                                  *secondaries + executed);
            executed = i;
            save(buffer, earlier);
        }

        pass_tracker_cross_gap(buffer, child->resumes, child->gap_at_end);
        if (child->commands.count > 0 &&
            ARRAY_PUSH(&parent->secondaries, (struct secondary){child, NOT_SAVED})) {
            command_log_retain(child);
            query_writer_log(buffer, LOGGED_EXECUTE, 0);
        }
    }
    *count -= executed;
    *secondaries += executed;
}

void secondaries_executed(struct command_buffer *buffer)
{
    if (buffer->state.resumes_counting)
        query_writer_begin_counting(buffer, buffer->state.views);
}

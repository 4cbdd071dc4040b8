#include "layer/timing/secondaries.h"

#include "layer/timing/pass_tracker.h"
#include "layer/timing/query_writer.h"

enum {
    SAVED_WORDS = 8192
};

/* The earlier run whose results this one would overwrite, if they can be saved. */
static struct secondary *find_run_to_save(struct recording *parent, const struct recording *child)
{
    if (!child->simultaneous || recording_words(child) == 0 || child->resumes ||
        parent->gap_at_end == GAP_OPEN ||
        parent->saved_words + recording_words(child) > SAVED_WORDS)
        return NULL;
    for (size_t i = parent->secondaries.count; i-- > 0;) {
        if (parent->secondaries.items[i].recording == child)
            return &parent->secondaries.items[i];
    }
    return NULL;
}

static bool has_room_to_save(struct recording *parent)
{
    return parent->saved.handle ||
           host_buffer_init(&parent->saved, parent->device, SAVED_WORDS * sizeof(uint64_t));
}

static void save(struct command_buffer *buffer, struct secondary *run)
{
    struct recording *parent = buffer->state.recording;
    run->saved_at = parent->saved_words;
    parent->saved_words += recording_words(run->recording);
    recording_record_copy(run->recording, buffer->handle, parent->saved.handle,
                          run->saved_at * sizeof(uint64_t));
}

void secondaries_execute(struct device *device, VkCommandBuffer handle, uint32_t *count,
                         const VkCommandBuffer **secondaries)
{
    struct command_buffer *buffer = work_buffer(device, handle);
    if (!buffer)
        return;
    struct recording_state *state = &buffer->state;
    struct recording *parent = state->recording;
    work_end_transfers(device, handle);
    /* VUID-vkCmdExecuteCommands-commandBuffer-00101: the secondaries count for themselves. */
    state->resumes_counting = state->counting;
    queries_end_counting(buffer);
    state->draws_have_base = false;

    uint32_t executed = 0;
    for (uint32_t i = 0; i < *count; i++) {
        const struct command_buffer *secondary = work_buffer(device, (*secondaries)[i]);
        if (!secondary)
            continue;
        struct recording *child = secondary->state.recording;
        struct secondary *earlier = buffer->secondary ? NULL : find_run_to_save(parent, child);
        if (earlier && has_room_to_save(parent)) {
            if (i > executed)
                device->next.vkCmdExecuteCommands(handle, i - executed, *secondaries + executed);
            executed = i;
            save(buffer, earlier);
        }

        work_cross_gap(buffer, child->resumes, child->gap_at_end);
        if (child->steps.count > 0 &&
            ARRAY_PUSH(&parent->secondaries, (struct secondary){child, NOT_SAVED})) {
            recording_retain(child);
            queries_log(buffer, STEP_EXECUTE, 0);
        }
    }
    *count -= executed;
    *secondaries += executed;
}

void secondaries_executed(struct device *device, VkCommandBuffer handle)
{
    struct command_buffer *buffer = device->counts ? work_buffer(device, handle) : NULL;
    if (buffer && buffer->state.resumes_counting)
        queries_begin_counting(buffer, buffer->state.views);
}

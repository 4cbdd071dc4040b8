#include "layer/timing/submission.h"

#include <stdlib.h>

#include "layer/objects/queue.h"
#include "layer/timing/hardware_counters.h"
#include "runtime/process/log.h"

enum {
    USUAL_EXECUTIONS = 16,
    /* Timing our own commands takes another copy. A prime, so that no submit of a frame is
     * favoured. */
    SUBMISSIONS_PER_OWN_TIMING = 13,
};

void submission_keep_spare(struct queue *queue)
{
    if (!queue->spare_submissions)
        queue->spare_submissions = calloc(1, sizeof(struct submission));
    if (queue->spare_submissions)
        (void)ARRAY_RESERVE(&queue->spare_submissions->executions, USUAL_EXECUTIONS);
}

struct submission *submission_create(struct queue *queue)
{
    submission_keep_spare(queue);
    struct submission *submission = queue->spare_submissions;
    if (submission)
        queue->spare_submissions = submission->next;
    return submission;
}

void submission_recycle(struct submission *submission, struct queue *queue)
{
    ARRAY_FOR_EACH (execution, &submission->executions) {
        if (execution->is_primary)
            command_log_release(execution->command_log);
    }
    submission->executions.count = 0;
    submission->results = NULL;
    submission->uses_head = submission->has_waits = submission->awaits_counters = false;
    query_list_clear(&submission->own_slots);
    submission->next = queue->spare_submissions;
    queue->spare_submissions = submission;
}

void submission_free(struct submission *submission, struct queue *queue)
{
    ARRAY_FINISH(&submission->executions);
    ARRAY_FINISH(&submission->fetched);
    ARRAY_FINISH(&submission->counters);
    ARRAY_FINISH(&submission->own_slots.ranges);
    if (submission->fence)
        queue->device->next.vkDestroyFence(queue->device->handle, submission->fence, NULL);
    free(submission);
}

static size_t count_executions(const struct command_log *command_log)
{
    size_t count = 1;
    ARRAY_FOR_EACH (secondary, &command_log->secondaries)
        count += count_executions(secondary->command_log);
    return count;
}

static void add_executions(struct submission *submission, struct execution execution)
{
    submission->executions.items[submission->executions.count++] = execution;
    ARRAY_FOR_EACH (secondary, &execution.command_log->secondaries) {
        bool saved = secondary->saved_at != NOT_SAVED;
        add_executions(submission, (struct execution){secondary->command_log, false,
                                                      saved ? execution.command_log->saved.handle
                                                            : VK_NULL_HANDLE,
                                                      secondary->saved_at, NO_RESULTS});
    }
}

void submission_add(struct submission *submission, struct command_log *primary)
{
    if (ARRAY_RESERVE(&submission->executions,
                      submission->executions.count + count_executions(primary)))
        add_executions(submission, (struct execution){command_log_retain(primary), true,
                                                      .first_word = NO_RESULTS});
}

bool submission_has_simultaneous_slots(const struct submission *submission, size_t from_execution)
{
    for (size_t i = from_execution; i < submission->executions.count; i++) {
        const struct command_log *command_log = submission->executions.items[i].command_log;
        if (command_log->simultaneous && command_log_words(command_log) > 0)
            return true;
    }
    return false;
}

static bool runs_again(const struct submission *submission, const struct execution *execution)
{
    const struct execution *end = submission->executions.items + submission->executions.count;
    for (const struct execution *later = execution + 1;
         execution->command_log->simultaneous && later < end; later++) {
        if (later->command_log == execution->command_log)
            return true;
    }
    return false;
}

/* Gives each execution whose results survive its index among them. Returns their size in words. */
static uint32_t lay_out_results(struct submission *submission)
{
    uint32_t words = 0;
    ARRAY_FOR_EACH (execution, &submission->executions) {
        uint32_t own = command_log_words(execution->command_log);
        if (own > 0 && (execution->saved_in || !runs_again(submission, execution))) {
            execution->first_word = words;
            words += own;
        }
    }
    return words;
}

static void record_barrier(struct device *device, VkCommandBuffer buffer)
{
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT |
                                   VK_ACCESS_HOST_READ_BIT};
    device->next.vkCmdPipelineBarrier(buffer, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                      VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                                      0, 1, &barrier, 0, NULL, 0, NULL);
}

static void record_copies(const struct submission *submission, struct queue *queue,
                          VkDeviceSize base)
{
    struct device *device = queue->device;
    bool saved_are_visible = false;
    ARRAY_FOR_EACH (execution, &submission->executions) {
        if (execution->first_word == NO_RESULTS)
            continue;
        VkDeviceSize offset = base + execution->first_word * sizeof(uint64_t);
        if (!execution->saved_in) {
            command_log_record_copy(execution->command_log, submission->tail,
                                    queue->ring.buffer.handle, offset);
            continue;
        }
        if (!saved_are_visible)
            record_barrier(device, submission->tail);
        saved_are_visible = true;
        VkBufferCopy region = {execution->saved_at * sizeof(uint64_t), offset,
                               command_log_words(execution->command_log) * sizeof(uint64_t)};
        device->next.vkCmdCopyBuffer(submission->tail, execution->saved_in,
                                     queue->ring.buffer.handle, 1, &region);
    }
}

static void take_own_slots_if_due(struct submission *submission, struct queue *queue)
{
    struct device *device = queue->device;
    submission->stands_for = ++queue->since_own_stamps;
    if (queue->has_timed_itself && queue->since_own_stamps < SUBMISSIONS_PER_OWN_TIMING)
        return;
    queue->has_timed_itself = true;
    queue->since_own_stamps = 0;
    submission->own_slots.pool = &device->families[queue->family].slots[QUERY_KIND_TIMESTAMP];
    submission->first_own_slot = query_list_take(&submission->own_slots, device, OWN_STAMP_COUNT);
}

static void record_own_stamp(const struct submission *submission, struct device *device,
                             VkCommandBuffer buffer, enum own_stamp stamp)
{
    const struct query_slot *first = &submission->first_own_slot;
    if (submission->own_slots.count)
        device->next.vkCmdWriteTimestamp(buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, first->pool,
                                         first->query + stamp);
}

static bool record_head(struct submission *submission, struct queue *queue)
{
    if (!queue_begin_own_buffer(queue, &submission->head))
        return false;
    query_list_record_reset(&submission->own_slots, queue->device, submission->head);
    record_own_stamp(submission, queue->device, submission->head, OWN_BEFORE_RESETS);
    ARRAY_FOR_EACH (execution, &submission->executions) {
        for (int kind = 0; kind < QUERY_KIND_COUNT; kind++)
            query_list_record_reset(&execution->command_log->slots[kind], queue->device,
                                    submission->head);
        /* VUID-vkCmdBeginQuery-None-02863: these may not be reset in their own buffer anyway. */
        query_list_record_reset(&execution->command_log->counter_slots, queue->device,
                                submission->head);
    }
    record_own_stamp(submission, queue->device, submission->head, OWN_AFTER_RESETS);
    return queue->device->next.vkEndCommandBuffer(submission->head) == VK_SUCCESS;
}

/* `index` is that of the mark in the ring, with the results behind it. */
static bool record_tail(struct submission *submission, struct queue *queue, uint32_t index)
{
    struct device *device = queue->device;
    if (!queue_begin_own_buffer(queue, &submission->tail))
        return false;

    VkCommandBuffer tail = submission->tail;
    VkDeviceSize base = (index + 1) * sizeof(uint64_t);
    record_own_stamp(submission, device, tail, OWN_AFTER_WORK);
    record_own_stamp(submission, device, tail, OWN_BEFORE_COPIES);
    record_copies(submission, queue, base);
    record_barrier(device, tail);
    if (submission->own_slots.count) {
        record_own_stamp(submission, device, tail, OWN_AFTER_COPIES);
        query_list_record_copy(&submission->own_slots, device, tail, queue->ring.buffer.handle,
                               base + submission->own_first_word * sizeof(uint64_t));
        record_barrier(device, tail);
    }
    device->next.vkCmdFillBuffer(tail, queue->ring.buffer.handle, index * sizeof(uint64_t),
                                 sizeof(uint64_t), (uint32_t)submission->finished_mark);
    record_barrier(device, tail);
    return device->next.vkEndCommandBuffer(tail) == VK_SUCCESS;
}

static void prepare_to_fetch(struct submission *submission, uint32_t words)
{
    if (words == 0 || !ARRAY_RESERVE(&submission->fetched, words))
        return;
    atomic_store_explicit(&submission->fetched_mark, 0, memory_order_relaxed);
    submission->mark = &submission->fetched_mark;
    submission->finished_mark = 1;
    submission->results = submission->fetched.items;
}

void submission_record(struct submission *submission, struct queue *queue)
{
    uint32_t words = lay_out_results(submission);
    if (queue->needs_host) {
        prepare_to_fetch(submission, words);
        return;
    }

    if (queue->device->counts_hardware)
        hardware_counters_expect(submission);
    if (words > 0)
        take_own_slots_if_due(submission, queue);
    submission->own_first_word = words;
    words += submission->own_slots.count;

    bool has_slots = words > 0 || submission->has_counter_slots;
    /* The stamps are recorded and must not meet unreset slots, so a failure gets a second try. */
    for (int try = 0; try < 2 && has_slots && !submission->uses_head; try++)
        submission->uses_head = record_head(submission, queue);
    if (!submission->uses_head)
        return;

    uint32_t index = result_ring_take(&queue->ring, queue->device, words + 1);
    if (index == NO_ROOM && queue->ring.size)
        log_problem("GPU times are missing: too much work is pending at once.");
    submission->finished_mark = result_ring_new_mark(&queue->ring);
    if (index != NO_ROOM && record_tail(submission, queue, index)) {
        const uint64_t *mark = (const uint64_t *)queue->ring.buffer.bytes + index;
        submission->mark = (const _Atomic uint64_t *)mark;
        submission->results = mark + 1;
    }
}

/* Its slots were reset on the host and are written once, so no result can be a stale one. */
bool submission_fetch(struct submission *submission, struct device *device)
{
    if (submission_is_finished(submission))
        return true;
    ARRAY_FOR_EACH (execution, &submission->executions) {
        if (execution->first_word != NO_RESULTS &&
            !query_list_fetch(&execution->command_log->slots[QUERY_KIND_TIMESTAMP], device,
                              submission->fetched.items + execution->first_word))
            return false;
    }
    atomic_store_explicit(&submission->fetched_mark, 1, memory_order_release);
    return true;
}

bool submission_is_finished(const struct submission *submission)
{
    return !submission->results || atomic_load_explicit(submission->mark, memory_order_acquire) ==
                                       submission->finished_mark;
}

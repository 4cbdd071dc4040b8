#include "layer/timing/submission.h"

#include <stdlib.h>

#include "layer/objects/queue.h"
#include "runtime/process/log.h"

enum {
    USUAL_RUNS = 16
};

void submission_keep_spare(struct queue *queue)
{
    if (!queue->spare_submissions)
        queue->spare_submissions = calloc(1, sizeof(struct submission));
    if (queue->spare_submissions)
        (void)ARRAY_RESERVE(&queue->spare_submissions->runs, USUAL_RUNS);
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
    ARRAY_FOR_EACH (run, &submission->runs) {
        if (run->is_primary)
            recording_release(run->recording);
    }
    submission->runs.count = 0;
    submission->results = NULL;
    submission->uses_head = false;
    submission->next = queue->spare_submissions;
    queue->spare_submissions = submission;
}

void submission_free(struct submission *submission, struct queue *queue)
{
    ARRAY_FINISH(&submission->runs);
    ARRAY_FINISH(&submission->fetched);
    if (submission->fence)
        queue->device->next.vkDestroyFence(queue->device->handle, submission->fence, NULL);
    free(submission);
}

static size_t count_runs(const struct recording *recording)
{
    size_t count = 1;
    ARRAY_FOR_EACH (secondary, &recording->secondaries)
        count += count_runs(secondary->recording);
    return count;
}

static void add_runs(struct submission *submission, struct run run)
{
    submission->runs.items[submission->runs.count++] = run;
    ARRAY_FOR_EACH (secondary, &run.recording->secondaries) {
        bool saved = secondary->saved_at != NOT_SAVED;
        add_runs(submission, (struct run){secondary->recording, false,
                                          saved ? run.recording->saved.handle : VK_NULL_HANDLE,
                                          secondary->saved_at, NO_RESULTS});
    }
}

void submission_add(struct submission *submission, struct recording *primary)
{
    if (ARRAY_RESERVE(&submission->runs, submission->runs.count + count_runs(primary)))
        add_runs(submission,
                 (struct run){recording_retain(primary), true, .first_word = NO_RESULTS});
}

bool submission_has_simultaneous_slots(const struct submission *submission, size_t from_run)
{
    for (size_t i = from_run; i < submission->runs.count; i++) {
        const struct recording *recording = submission->runs.items[i].recording;
        if (recording->simultaneous && recording_words(recording) > 0)
            return true;
    }
    return false;
}

static bool runs_again(const struct submission *submission, const struct run *run)
{
    const struct run *end = submission->runs.items + submission->runs.count;
    for (const struct run *later = run + 1; run->recording->simultaneous && later < end; later++) {
        if (later->recording == run->recording)
            return true;
    }
    return false;
}

/* Gives each run whose results survive its place among them. Returns their size in words. */
static uint32_t place_results(struct submission *submission)
{
    uint32_t words = 0;
    ARRAY_FOR_EACH (run, &submission->runs) {
        uint32_t own = recording_words(run->recording);
        if (own > 0 && (run->saved_in || !runs_again(submission, run))) {
            run->first_word = words;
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
    ARRAY_FOR_EACH (run, &submission->runs) {
        if (run->first_word == NO_RESULTS)
            continue;
        VkDeviceSize offset = base + run->first_word * sizeof(uint64_t);
        if (!run->saved_in) {
            recording_record_copy(run->recording, submission->tail, queue->ring.buffer.handle,
                                  offset);
            continue;
        }
        if (!saved_are_visible)
            record_barrier(device, submission->tail);
        saved_are_visible = true;
        VkBufferCopy region = {run->saved_at * sizeof(uint64_t), offset,
                               recording_words(run->recording) * sizeof(uint64_t)};
        device->next.vkCmdCopyBuffer(submission->tail, run->saved_in, queue->ring.buffer.handle, 1,
                                     &region);
    }
}

static bool record_head(struct submission *submission, struct queue *queue)
{
    if (!queue_begin_own_buffer(queue, &submission->head))
        return false;
    ARRAY_FOR_EACH (run, &submission->runs) {
        for (int type = 0; type < SLOT_TYPE_COUNT; type++)
            slot_list_record_reset(&run->recording->slots[type], queue->device, submission->head);
    }
    return queue->device->next.vkEndCommandBuffer(submission->head) == VK_SUCCESS;
}

/* `place` is that of the mark in the ring, with the results behind it. */
static bool record_tail(struct submission *submission, struct queue *queue, uint32_t place)
{
    struct device *device = queue->device;
    if (!queue_begin_own_buffer(queue, &submission->tail))
        return false;

    VkCommandBuffer tail = submission->tail;
    record_copies(submission, queue, (place + 1) * sizeof(uint64_t));
    record_barrier(device, tail);
    device->next.vkCmdFillBuffer(tail, queue->ring.buffer.handle, place * sizeof(uint64_t),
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
    uint32_t words = place_results(submission);
    if (queue->needs_host) {
        prepare_to_fetch(submission, words);
        return;
    }

    /* The stamps are recorded and must not meet unreset slots, so a failure gets a second try. */
    for (int try = 0; try < 2 && words > 0 && !submission->uses_head; try++)
        submission->uses_head = record_head(submission, queue);
    if (!submission->uses_head)
        return;

    uint32_t place = result_ring_take(&queue->ring, queue->device, words + 1);
    if (place == NO_ROOM && queue->ring.size)
        log_problem("GPU times are missing: too much work is pending at once.");
    submission->finished_mark = result_ring_new_mark(&queue->ring);
    if (place != NO_ROOM && record_tail(submission, queue, place)) {
        const uint64_t *mark = (const uint64_t *)queue->ring.buffer.bytes + place;
        submission->mark = (const _Atomic uint64_t *)mark;
        submission->results = mark + 1;
    }
}

/* Its slots were reset on the host and are written once, so no result can be a stale one. */
bool submission_fetch(struct submission *submission, struct device *device)
{
    if (submission_is_finished(submission))
        return true;
    ARRAY_FOR_EACH (run, &submission->runs) {
        if (run->first_word != NO_RESULTS &&
            !slot_list_fetch(&run->recording->slots[SLOT_TIMESTAMP], device,
                             submission->fetched.items + run->first_word))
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

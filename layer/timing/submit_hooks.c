#include "layer/timing/submit_hooks.h"

#include <string.h>

#include "common/os/lock.h"
#include "layer/dispatch/chain.h"
#include "layer/dispatch/device_sensors.h"
#include "layer/objects/command_buffer.h"
#include "layer/objects/queue.h"
#include "runtime/process/clock.h"
#include "runtime/process/frame_counter.h"
#include "runtime/process/log.h"
#include "runtime/process/self_stats.h"

/* A batch's command buffers, whether they are listed as handles or as VkCommandBufferSubmitInfo. */
struct buffer_list {
    char *entries;
    uint32_t count;
    bool has_infos;
    bool has_waits;
};

static struct buffer_list list_of(const VkSubmitInfo *batch)
{
    return (struct buffer_list){(char *)batch->pCommandBuffers, batch->commandBufferCount, false,
                                batch->waitSemaphoreCount > 0};
}

static struct buffer_list list_of2(const VkSubmitInfo2 *batch)
{
    return (struct buffer_list){(char *)batch->pCommandBufferInfos, batch->commandBufferInfoCount,
                                true, batch->waitSemaphoreInfoCount > 0};
}

static size_t entry_size(const struct buffer_list *list)
{
    return list->has_infos ? sizeof(VkCommandBufferSubmitInfo) : sizeof(VkCommandBuffer);
}

static VkCommandBuffer buffer_at(const struct buffer_list *list, uint32_t index)
{
    return list->has_infos ? ((const VkCommandBufferSubmitInfo *)list->entries)[index].commandBuffer
                           : ((const VkCommandBuffer *)list->entries)[index];
}

static void append_own(struct buffer_list *list, VkCommandBuffer buffer)
{
    if (list->has_infos)
        ((VkCommandBufferSubmitInfo *)list->entries)[list->count++] = (VkCommandBufferSubmitInfo){
            VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, .commandBuffer = buffer};
    else
        ((VkCommandBuffer *)list->entries)[list->count++] = buffer;
}

static void append_programs(struct buffer_list *list, const struct buffer_list *from,
                            uint32_t first, uint32_t end)
{
    size_t size = entry_size(list);
    memcpy(list->entries + list->count * size, from->entries + first * size, (end - first) * size);
    list->count += end - first;
}

static struct command_log *command_log_at(const struct queue *queue, const struct buffer_list *list,
                                          uint32_t index)
{
    const struct command_buffer *buffer =
        command_buffer_tracked(queue->device, buffer_at(list, index));
    return buffer ? buffer->state.command_log : NULL;
}

/*
 * Adds the buffers from `first` on, and returns where it stopped. One that may come again in this
 * batch ends the submission, so that its results are copied first, but never inside a gap.
 */
static uint32_t fill(struct submission *submission, const struct queue *queue,
                     const struct buffer_list *list, uint32_t first)
{
    bool in_gap = false, may_come_again = false;
    uint32_t index = first;
    for (; index < list->count && (in_gap || !may_come_again); index++) {
        struct command_log *command_log = command_log_at(queue, list, index);
        if (!command_log)
            continue;
        if (command_log->gap_at_end != GAP_AS_BEFORE)
            in_gap = command_log->gap_at_end == GAP_OPEN;
        size_t executions_before = submission->executions.count;
        if (command_log->commands.count > 0)
            submission_add(submission, command_log);
        may_come_again |= submission_has_simultaneous_slots(submission, executions_before);
    }
    return index;
}

static void drop_rest(const struct queue *queue, const struct buffer_list *list, uint32_t first)
{
    for (uint32_t index = first; index < list->count; index++) {
        const struct command_log *command_log = command_log_at(queue, list, index);
        if (command_log)
            command_log_drop_execution(command_log);
    }
}

/* The list with the layer's buffers added. Without `may_add`, or without memory, it is the same. */
static struct buffer_list extend(struct queue *queue, struct buffer_list list, bool may_add)
{
    /* At worst each of the program's buffers gets a head and a tail. */
    struct buffer_list extended = {NULL, 0, list.has_infos};
    if (may_add && list.count > 0)
        extended.entries = arena_take(&queue->scratch, 3 * entry_size(&list) * list.count);

    for (uint32_t first = 0, end; first < list.count; first = end) {
        struct submission *submission = queue_make_room(queue) ? submission_create(queue) : NULL;
        if (!submission) {
            if (!queue->is_lost)
                log_problem("GPU times are missing: out of memory.");
            drop_rest(queue, &list, first);
            if (extended.entries)
                append_programs(&extended, &list, first, list.count);
            break;
        }

        submission->has_waits = list.has_waits;
        end = fill(submission, queue, &list, first);
        if (extended.entries) {
            submission_record(submission, queue);
            if (submission->uses_head)
                append_own(&extended, submission->head);
            append_programs(&extended, &list, first, end);
            if (submission->uses_head && submission->results)
                append_own(&extended, submission->tail);
        }

        if (submission->executions.count > 0)
            queue_prepare(queue, submission);
        else
            submission_recycle(submission, queue);
    }
    return extended.entries ? extended : list;
}

/* VUID-VkDeviceGroupSubmitInfo-commandBufferCount-00083. Only groups of one GPU are timed. */
static VkDeviceGroupSubmitInfo *make_masks_editable(struct queue *queue, VkSubmitInfo *batch)
{
    const void *chain = batch->pNext;
    VkDeviceGroupSubmitInfo *group =
        chain_copy_to_edit(&chain, &queue->scratch, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO);
    uint32_t *masks = arena_take(&queue->scratch, 3 * sizeof *masks * batch->commandBufferCount);
    if (!group || !masks)
        return NULL;
    for (uint32_t i = 0; i < 3 * batch->commandBufferCount; i++)
        masks[i] = 1;
    group->pCommandBufferDeviceMasks = masks;
    batch->pNext = chain;
    return group;
}

static void extend_batch(struct queue *queue, VkSubmitInfo *batch, bool may_add)
{
    VkDeviceGroupSubmitInfo *group = NULL;
    if (may_add && chain_find(batch->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO)) {
        if (!queue->device->families[queue->family].untimed_because)
            group = make_masks_editable(queue, batch);
        may_add = group != NULL;
    }
    struct buffer_list list = extend(queue, list_of(batch), may_add);
    batch->pCommandBuffers = (const VkCommandBuffer *)list.entries;
    batch->commandBufferCount = list.count;
    if (group)
        group->commandBufferCount = list.count;
}

static void extend_batch2(struct queue *queue, VkSubmitInfo2 *batch, bool may_add)
{
    struct buffer_list list = extend(queue, list_of2(batch), may_add);
    batch->pCommandBufferInfos = (const VkCommandBufferSubmitInfo *)list.entries;
    batch->commandBufferInfoCount = list.count;
}

static void drop_batches(const struct queue *queue, uint32_t count, const void *batches,
                         bool second_form)
{
    for (uint32_t i = 0; i < count; i++) {
        struct buffer_list list = second_form ? list_of2((const VkSubmitInfo2 *)batches + i)
                                              : list_of((const VkSubmitInfo *)batches + i);
        drop_rest(queue, &list, 0);
    }
}

const void *submit_prepare(struct device *device, VkQueue handle, uint32_t count,
                           const void *batches, bool second_form, struct queue **held)
{
    struct queue *queue = count > 0 ? queue_of(device, handle) : NULL;
    if (!queue)
        return batches;
    uint64_t start_ns = clock_now_ns();
    if (!queue_lock(queue)) {
        drop_batches(queue, count, batches, second_form);
        return batches;
    }
    queue_tidy(queue);
    device_calibrate(device, start_ns);
    device_sensors_update(device, start_ns);

    size_t size = second_form ? sizeof(VkSubmitInfo2) : sizeof(VkSubmitInfo);
    char *copies = arena_take(&queue->scratch, count * size);
    for (uint32_t i = 0; i < count; i++) {
        union {
            VkSubmitInfo first;
            VkSubmitInfo2 second;
        } batch;
        memcpy(&batch, (const char *)batches + i * size, size);
        if (second_form)
            extend_batch2(queue, &batch.second, copies);
        else
            extend_batch(queue, &batch.first, copies);
        if (copies)
            memcpy(copies + i * size, &batch, size);
    }

    uint64_t now_ns = clock_now_ns();
    for (uint64_t i = 0; i < queue->prepared; i++) {
        queue_prepared_at(queue, i)->frame = frame_counter_current();
        queue_prepared_at(queue, i)->submit_ns = now_ns;
    }
    self_stats_add_cost(COST_HOOKS, now_ns - start_ns);
    queue->is_in_driver = true;
    *held = queue;
    return copies ? copies : batches;
}

void submit_finish(struct queue *queue, VkResult result)
{
    if (!queue)
        return;
    queue->is_in_driver = false;
    if (result == VK_ERROR_DEVICE_LOST) {
        log_note("The program lost its GPU device.");
        queue->is_lost = true;
        queue_expect_no_results(queue);
    } else if (result != VK_SUCCESS) {
        /* Any other failure leaves all as it was. */
        while (queue->prepared > 0)
            submission_recycle(queue_prepared_at(queue, --queue->prepared), queue);
    }
    queue_publish(queue);
    os_mutex_unlock(&queue->submit_lock);
}

#include "sampler/output/sample_queue.h"

#include <string.h>

#include "common/os/memory.h"

enum {
    HALF_SIZE = 4 << 20
};

static size_t size_of(const struct raw_sample *sample)
{
    return sizeof *sample + sample->depth * sizeof(struct stack_frame);
}

bool sample_queue_init(struct sample_queue *queue)
{
    *queue = (struct sample_queue){.lock = OS_MUTEX_INIT};
    queue->filling = os_memory_reserve(2 * HALF_SIZE);
    queue->taken = queue->filling ? queue->filling + HALF_SIZE : NULL;
    return queue->filling != NULL;
}

void sample_queue_finish(struct sample_queue *queue)
{
    os_memory_release(MIN(queue->filling, queue->taken), 2 * HALF_SIZE);
    queue->filling = queue->taken = NULL;
}

void sample_queue_add(struct sample_queue *queue, const struct raw_sample *sample,
                      const struct stack_frame *frames)
{
    os_mutex_lock(&queue->lock);
    if (queue->filled + size_of(sample) <= HALF_SIZE) {
        uint8_t *end = queue->filling + queue->filled;
        memcpy(end, sample, sizeof *sample);
        if (sample->depth)
            memcpy(end + sizeof *sample, frames, sample->depth * sizeof *frames);
        queue->filled += size_of(sample);
    } else {
        queue->dropped++;
    }
    os_mutex_unlock(&queue->lock);
}

struct sample_batch sample_queue_take(struct sample_queue *queue)
{
    os_mutex_lock(&queue->lock);
    uint8_t *full = queue->filling;
    struct sample_batch batch = {full, full + queue->filled, queue->dropped};
    queue->filling = queue->taken;
    queue->taken = full;
    queue->filled = 0;
    queue->dropped = 0;
    os_mutex_unlock(&queue->lock);
    return batch;
}

const struct raw_sample *sample_batch_next(struct sample_batch *batch,
                                           const struct stack_frame **frames)
{
    if (batch->next == batch->end)
        return NULL;
    const struct raw_sample *sample = (const struct raw_sample *)batch->next;
    *frames = (const struct stack_frame *)(sample + 1);
    batch->next += size_of(sample);
    return sample;
}

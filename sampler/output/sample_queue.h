/* Carries unwound samples from the collector to the writer, in bounded memory. */
#pragma once

#include "common/os/lock.h"
#include "sampler/unwind/unwind.h"

struct thread_identity {
    uint32_t id;
    os_thread_id tid;
    char name[THREAD_NAME_SIZE];
    bool calls_api;
};

/* Stands for the weight_ns that end at time_ns. */
struct raw_sample {
    struct thread_identity thread;
    uint64_t time_ns;
    uint64_t weight_ns;
    uint8_t state;
    uint8_t stage; /* by the call that was open at that time, for when the stack cannot tell */
    uint8_t end;
    bool guessed;
    uint16_t depth;
    bool estimated;
    os_thread_id lock_owner; /* that a blocked thread waits for, or 0 */
};

struct sample_queue {
    os_mutex lock;
    uint8_t *filling, *taken;
    size_t filled;
    uint64_t dropped;
};

/* What sample_queue_take gave. It holds until the next call. */
struct sample_batch {
    const uint8_t *next, *end;
    uint64_t dropped;
};

bool sample_queue_init(struct sample_queue *queue);
void sample_queue_finish(struct sample_queue *queue);

/* Copies the sample and its `depth` frames, or counts it as dropped. */
void sample_queue_add(struct sample_queue *queue, const struct raw_sample *sample,
                      const struct stack_frame *frames);

struct sample_batch sample_queue_take(struct sample_queue *queue);

/* NULL after the last. */
const struct raw_sample *sample_batch_next(struct sample_batch *batch,
                                           const struct stack_frame **frames);

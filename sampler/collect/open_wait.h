/* The wait that a thread is in, once its stack has been read. Its time is sent in pieces. */
#pragma once

#include "common/util/array.h"
#include "sampler/output/sample_queue.h"

struct wait_stack {
    struct raw_sample sample;
    ARRAY(struct stack_frame) frames;
};

struct wait_output {
    struct sample_queue *queue; /* NULL while the thread's samples are not recorded */
    const struct thread_identity *thread;
};

/* All zero is closed. */
struct open_wait {
    bool is_open;
    struct wait_stack stack;
    uint64_t start_ns; /* of the part that has not been sent */
};

void wait_stack_send(const struct wait_stack *stack, struct wait_output output, uint64_t end_ns,
                     uint64_t weight_ns, bool is_estimated);

/* It stays closed when out of memory. */
void open_wait_begin(struct open_wait *wait, const struct raw_sample *sample,
                     const struct stack_frame *frames, uint64_t start_ns);

void open_wait_send(struct open_wait *wait, struct wait_output output, uint64_t end_ns);
void open_wait_finish(struct open_wait *wait);

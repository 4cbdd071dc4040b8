#include "sampler/collect/open_wait.h"

#include <string.h>

void wait_stack_send(const struct wait_stack *stack, struct wait_output output, uint64_t end_ns,
                     uint64_t weight_ns, bool is_estimated)
{
    if (!output.queue || weight_ns == 0)
        return;
    struct raw_sample sample = stack->sample;
    sample.thread = *output.thread;
    sample.time_ns = end_ns;
    sample.weight_ns = weight_ns;
    sample.estimated = is_estimated;
    sample_queue_add(output.queue, &sample, stack->frames.items);
}

void open_wait_begin(struct open_wait *wait, const struct raw_sample *sample,
                     const struct stack_frame *frames, uint64_t start_ns)
{
    wait->is_open = ARRAY_RESERVE(&wait->stack.frames, sample->depth);
    if (!wait->is_open)
        return;
    memcpy(wait->stack.frames.items, frames, sample->depth * sizeof *frames);
    wait->stack.sample = *sample;
    wait->start_ns = start_ns;
}

void open_wait_send(struct open_wait *wait, struct wait_output output, uint64_t end_ns)
{
    wait_stack_send(&wait->stack, output, end_ns, subtract_or_zero(end_ns, wait->start_ns), false);
    wait->start_ns = MAX(wait->start_ns, end_ns);
}

void open_wait_finish(struct open_wait *wait)
{
    ARRAY_FINISH(&wait->stack.frames);
    wait->is_open = false;
}

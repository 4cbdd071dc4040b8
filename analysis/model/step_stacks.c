#include "analysis/model/step_stacks.h"

#include "analysis/model/recent_samples.h"
#include "common/util/checked_alloc.h"

void step_stacks_add(struct step_stacks *stacks, struct stack_decoder *decoder, uint32_t tree_node,
                     const struct sample *sample)
{
    stacks->addresses.to_us = UINT64_MAX;
    uint32_t row = STACK_ROWS * address_stacks_add(&stacks->addresses, decoder, tree_node, sample) +
                   (sample->state == SAMPLE_BLOCKED ? STACK_BLOCKED : 0) +
                   (sample->stall ? STACK_IN_STALL : 0);
    *CHECK_ALLOC(ARRAY_AT(&stacks->recent_rows, stacks->count % RECENT_SAMPLES)) = row;
    stacks->count++;

    struct step_sums *sums = stacks->sums;
    const struct steps *steps = &sums->steps;
    uint64_t start_us = subtract_or_zero(sample->time_us, sample->weight_us);
    for (uint16_t step = steps_find(steps, start_us * NS_PER_US + NS_PER_US - 1);
         start_us < sample->time_us && budget_take_steps(sums->budget, 1); step++) {
        uint64_t end_us = sample->time_us;
        if (step + 1u < steps->starts_ns.count)
            end_us = MIN(end_us, steps->starts_ns.items[step + 1] / NS_PER_US);
        STEP_SUMS_ADD(sums, SUM_STACK, row, ((struct step_cell){step, step, CELL_ALL}),
                      subtract_or_zero(end_us, start_us));
        start_us = MAX(start_us, end_us);
    }
}

void step_stacks_finish(struct step_stacks *stacks)
{
    address_stacks_finish(&stacks->addresses);
    ARRAY_FINISH(&stacks->recent_rows);
}

uint32_t step_stacks_recent_row(const struct step_stacks *stacks, uint64_t number)
{
    return stacks->recent_rows.items[number % RECENT_SAMPLES];
}

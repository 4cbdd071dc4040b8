#include "analysis/model/resource_budget.h"

/*
 * The writer's densest output, idle threads in windows of 10 ms, takes under 100 bytes of memory
 * for each of the file's. Its costliest, a thousand threads that sleep through the frames of
 * another, takes about 200 steps.
 */
enum {
    FREE_MEMORY_BYTES = 32 << 20,
    MEMORY_BYTES_PER_BYTE = 128,
    FREE_STEPS = 100000000,
    STEPS_PER_BYTE = 1000,
};

bool budget_take_memory(struct resource_budget *budget, uint64_t bytes)
{
    budget->memory_bytes += bytes;
    if (budget->memory_bytes > FREE_MEMORY_BYTES + MEMORY_BYTES_PER_BYTE * budget->file_bytes)
        budget->refusal = "asks for more memory than 32 MB and 128 times its size";
    return !budget->refusal;
}

bool budget_take_steps(struct resource_budget *budget, uint64_t steps)
{
    budget->steps += steps;
    if (budget->steps > FREE_STEPS + STEPS_PER_BYTE * budget->file_bytes)
        budget->refusal = "asks for far more work than a capture of its size can need";
    return !budget->refusal;
}

#include "cli/tables/ranking.h"

#include "common/util/checked_alloc.h"

void ranking_add(ranking *list, size_t index, double figure)
{
    CHECK_ALLOC(ARRAY_PUSH(list, (struct ranked){index, figure}));
}

static int compare_largest_first(const void *a, const void *b)
{
    const struct ranked *first = a, *second = b;
    return first->figure != second->figure ? COMPARE(second->figure, first->figure)
                                           : COMPARE(first->index, second->index);
}

void ranking_sort(ranking *list)
{
    ARRAY_SORT(list, compare_largest_first);
}

/* The thread that draws most comes first, since its stages are what a reader looks for. Where draws
 * are not counted, passes show which that is. */
ranking rank_threads(const struct cpu_profile *cpu, enum scope scope)
{
    ranking list = {0};
    for (size_t i = 0; i < cpu->threads.count; i++) {
        const struct cpu_thread *thread = &cpu->threads.items[i];
        const struct thread_sum *total = scope == SCOPE_STEADY ? &thread->steady : &thread->total;
        double api_ms = ms_of(thread_sum_api(total).self_ns);
        if (total->time.wall_ns > 0)
            ranking_add(&list, i,
                        2 * (double)stages_draws(total->stages) +
                            (total->stages[STAGE_TARGETS].count > 0) + api_ms / (api_ms + 1));
    }
    ranking_sort(&list);
    return list;
}

ranking rank_running(const struct sampled_time *times, size_t first, size_t end)
{
    ranking list = {0};
    for (size_t i = first; i < end; i++)
        ranking_add(&list, i, (double)times[i].running_us);
    ranking_sort(&list);
    return list;
}

ranking rank_slow_calls(const struct cpu_profile *cpu, uint64_t frame)
{
    ranking order = {0};
    for (size_t i = 0; i < cpu->slow_calls.count; i++) {
        if (frame == ANY_FRAME || cpu->slow_calls.items[i].frame == frame)
            ranking_add(&order, i, (double)cpu->slow_calls.items[i].duration_ns);
    }
    ranking_sort(&order);
    return order;
}

/* Orders the items of a profile by a figure, without moving them. */
#pragma once

#include "analysis/profile.h"

struct ranked {
    size_t index;
    double figure;
};

typedef ARRAY(struct ranked) ranking;

void ranking_add(ranking *list, size_t index, double figure);

/* Largest first; equal ones in the order of their indices. */
void ranking_sort(ranking *list);

#define ANY_FRAME UINT64_MAX

/* These come sorted by time, and leave out what was not used. The caller finishes the array. */
ranking rank_threads(const struct cpu_profile *cpu, enum scope scope); /* by draws first */
ranking rank_slow_calls(const struct cpu_profile *cpu, uint64_t frame);

/* Sampled threads or modules by their running time. */
ranking rank_running(const struct sampled_time *times, size_t first, size_t end);

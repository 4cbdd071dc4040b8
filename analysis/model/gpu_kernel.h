/* Checks the GPU's busy time, from timestamps, against the kernel's count for the process. */
#pragma once

#include "analysis/model/gpu.h"
#include "analysis/model/gpu_detail.h"

enum kernel_result {
    KERNEL_NOT_COMPARED, /* one of the two is missing, or the time is too short */
    KERNEL_AGREES,
    KERNEL_COUNTS_MORE,
    KERNEL_COUNTS_LESS,
};

struct gpu_kernel_check {
    enum kernel_result result;
    const char *engine;               /* the busiest */
    double kernel_share, timed_share; /* over the same time; the first is that engine's */
};

struct gpu_kernel_check gpu_kernel_check(const struct gpu_profile *gpu,
                                         const struct gpu_detail *detail);

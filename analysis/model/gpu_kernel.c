#include "analysis/model/gpu_kernel.h"

/* The kernel counts a job when it ends, and the two disagree a little on where it begins. */
#define SHORTEST_COMPARISON_NS NS_PER_S
#define TOLERATED_SHARE 0.1

static double share_of(const struct drm_total *engine)
{
    return engine->elapsed_ns ? (double)engine->busy_ns / (double)engine->elapsed_ns : 0;
}

/* Engines work side by side, so the GPU's busy time lies between the busiest's and their sum. */
struct gpu_kernel_check gpu_kernel_check(const struct gpu_profile *gpu,
                                         const struct gpu_detail *detail)
{
    const struct drm_total *busiest = NULL;
    double sum = 0;
    ARRAY_FOR_EACH (engine, &detail->drm) {
        sum += share_of(engine);
        if (share_of(engine) > (busiest ? share_of(busiest) : 0))
            busiest = engine;
    }
    if (!busiest || busiest->elapsed_ns < SHORTEST_COMPARISON_NS ||
        busiest->elapsed_ns >= CAPTURE_TIME_LIMIT_NS || gpu->span_count == 0 ||
        gpu_is_software(gpu))
        return (struct gpu_kernel_check){KERNEL_NOT_COMPARED};

    uint64_t end_ns =
        gaps_add_recorded_ns(&gpu->outline->gaps, busiest->start_ns, busiest->elapsed_ns);
    uint64_t timed_ns = gpu_busy_between_ns(gpu, busiest->start_ns, end_ns);
    struct gpu_kernel_check check = {KERNEL_AGREES, busiest->name, share_of(busiest),
                                     (double)timed_ns / (double)busiest->elapsed_ns};
    if (check.kernel_share > check.timed_share + TOLERATED_SHARE)
        check.result = KERNEL_COUNTS_MORE;
    else if (sum < check.timed_share - TOLERATED_SHARE)
        check.result = KERNEL_COUNTS_LESS;
    return check;
}

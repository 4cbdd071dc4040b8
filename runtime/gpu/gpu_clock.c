#include "runtime/gpu/gpu_clock.h"

#include "common/util/macros.h"
#include "runtime/process/log.h"

#define CALIBRATION_INTERVAL_NS (250 * NS_PER_MS)
#define RETRY_INTERVAL_NS (10 * NS_PER_MS)
/* A first reading has no better one to be compared with, so it must be at least this good. */
#define FIRST_UNCERTAINTY_NS (100 * NS_PER_US)
/* Drift is measured over a time between these two. */
#define SHORTEST_DRIFT_BASE_NS (200.0 * NS_PER_MS)
#define LONGEST_DRIFT_BASE_NS (30.0 * NS_PER_S)
#define MAX_DRIFT 0.01
/* A calibration that is off by more than this is out of date, or has another epoch. */
#define MAX_CALIBRATION_ERROR_NS (20.0 * NS_PER_MS)

void gpu_clock_init(struct gpu_clock *clock, double period_ns, unsigned valid_bits)
{
    *clock = (struct gpu_clock){
        .period_ns = period_ns,
        .ns_per_tick = period_ns,
        .mask = valid_bits >= 64 ? UINT64_MAX : (UINT64_C(1) << valid_bits) - 1,
        .best_uncertainty_ns = FIRST_UNCERTAINTY_NS / 2,
    };
}

void gpu_clock_reset(struct gpu_clock *clock)
{
    clock->anchored = clock->calibrated = false;
    clock->next_calibration_ns = 0;
}

/* The shorter way around the counter's range. */
static int64_t ticks_between(const struct gpu_clock *clock, uint64_t from, uint64_t to)
{
    uint64_t forward = (to - from) & clock->mask;
    return (int64_t)(forward > clock->mask / 2 ? forward | ~clock->mask : forward);
}

/* Moves the anchor to `ticks`. The CPU's clock tells how often the counter has wrapped meanwhile.
 */
static void move_anchor(struct gpu_clock *clock, uint64_t ticks, double near_ns)
{
    if (!clock->anchored) {
        clock->anchored = true;
        clock->anchor_ticks = ticks;
        clock->anchor_ns = near_ns;
        return;
    }
    uint64_t step = (uint64_t)(int64_t)((near_ns - clock->anchor_ns) / clock->ns_per_tick);
    step += (uint64_t)ticks_between(clock, clock->anchor_ticks + step, ticks);
    clock->anchor_ticks += step;
    clock->anchor_ns += (double)(int64_t)step * clock->ns_per_tick;
}

bool gpu_clock_wants_calibration(const struct gpu_clock *clock, uint64_t now_ns)
{
    return !clock->distrusted && now_ns >= clock->next_calibration_ns;
}

static void measure_drift(struct gpu_clock *clock)
{
    double elapsed_ns = clock->anchor_ns - clock->base_ns;
    bool restart = !clock->calibrated || elapsed_ns > LONGEST_DRIFT_BASE_NS;
    if (clock->calibrated && elapsed_ns >= SHORTEST_DRIFT_BASE_NS) {
        double gpu_ns = (double)(clock->anchor_ticks - clock->base_ticks) * clock->period_ns;
        /* More than a slight drift is a counter that has stood still or jumped. */
        if (gpu_ns > elapsed_ns * (1 - MAX_DRIFT) && gpu_ns < elapsed_ns * (1 + MAX_DRIFT))
            clock->ns_per_tick = clock->period_ns * elapsed_ns / gpu_ns;
        else
            restart = true;
    }
    if (restart) {
        clock->base_ticks = clock->anchor_ticks;
        clock->base_ns = clock->anchor_ns;
    }
}

void gpu_clock_calibrate(struct gpu_clock *clock, uint64_t ticks, uint64_t before_ns,
                         uint64_t after_ns)
{
    uint64_t uncertainty_ns = after_ns - before_ns;
    bool noisy = uncertainty_ns > 2 * clock->best_uncertainty_ns + 2 * NS_PER_US;
    /* The standard slips with each rejection, in case readings have become slower for good. */
    clock->best_uncertainty_ns =
        MIN(uncertainty_ns, clock->best_uncertainty_ns * 3 / 2 + NS_PER_US);
    clock->next_calibration_ns = after_ns + (noisy ? RETRY_INTERVAL_NS : CALIBRATION_INTERVAL_NS);
    if (noisy || clock->distrusted)
        return;

    double middle_ns = (double)before_ns + (double)uncertainty_ns / 2;
    move_anchor(clock, ticks, middle_ns);
    clock->anchor_ns = middle_ns;
    measure_drift(clock);
    clock->calibrated = true;
}

/* One that used to fit is only out of date: a counter may restart or run on in a suspend. */
static void drop_calibration(struct gpu_clock *clock, uint64_t now_ns)
{
    clock->distrusted = !clock->confirmed;
    clock->calibrated = clock->confirmed = false;
    /* Work from before the jump would contradict a new one, and must be read first. */
    clock->next_calibration_ns = now_ns + CALIBRATION_INTERVAL_NS;
    if (clock->distrusted)
        log_note(
            "The driver's calibration contradicts its timestamps, so when GPU work began is an "
            "estimate. Its length is not affected.");
}

void gpu_clock_bound(struct gpu_clock *clock, uint64_t first_ticks, uint64_t last_ticks,
                     uint64_t submit_ns, uint64_t finished_ns)
{
    move_anchor(clock, first_ticks, (double)submit_ns);
    double length_ns = (double)gpu_clock_elapsed_ns(clock, first_ticks, last_ticks);
    double start_ns =
        MAX(MIN(clock->anchor_ns, (double)finished_ns - length_ns), (double)submit_ns);

    double error_ns = MAX(start_ns - clock->anchor_ns, clock->anchor_ns - start_ns);
    if (clock->calibrated && error_ns > MAX_CALIBRATION_ERROR_NS) {
        drop_calibration(clock, finished_ns);
        start_ns = (double)submit_ns;
    }
    clock->confirmed |= clock->calibrated;
    clock->anchor_ns = start_ns;
}

uint64_t gpu_clock_time_ns(const struct gpu_clock *clock, uint64_t ticks)
{
    double ns = clock->anchor_ns +
                (double)ticks_between(clock, clock->anchor_ticks, ticks) * clock->ns_per_tick;
    return (uint64_t)MIN(MAX(ns + 0.5, 0), (double)INT64_MAX);
}

uint64_t gpu_clock_elapsed_ns(const struct gpu_clock *clock, uint64_t from_ticks, uint64_t to_ticks)
{
    double ns = (double)ticks_between(clock, from_ticks, to_ticks) * clock->period_ns;
    return (uint64_t)MIN(MAX(ns + 0.5, 0), (double)INT64_MAX);
}

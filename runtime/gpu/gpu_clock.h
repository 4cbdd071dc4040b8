/*
 * Maps one GPU's timestamps onto the capture's clock, through wraps and drift. Its owner
 * serialises calls.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct gpu_clock {
    double period_ns;
    uint64_t mask;
    bool anchored;
    bool calibrated;
    bool confirmed;        /* work has fitted the calibration since it last failed */
    bool distrusted;       /* the driver's calibration contradicted what is known to be true */
    uint64_t anchor_ticks; /* one moment on both clocks; these ticks do not wrap */
    double anchor_ns;
    double ns_per_tick; /* on the CPU's clock, so with drift */
    uint64_t best_uncertainty_ns;
    uint64_t next_calibration_ns;
    uint64_t base_ticks; /* an earlier calibration, to measure drift against */
    double base_ns;
};

void gpu_clock_init(struct gpu_clock *clock, double period_ns, unsigned valid_bits);

/* Whether it is time for another calibration. */
bool gpu_clock_wants_calibration(const struct gpu_clock *clock, uint64_t now_ns);

/* The GPU's counter read `ticks` between these two times. A noisy reading is rejected. */
void gpu_clock_calibrate(struct gpu_clock *clock, uint64_t ticks, uint64_t before_ns,
                         uint64_t after_ns);

/*
 * Work stamped from `first_ticks` to `last_ticks` was submitted at `submit_ns` and had finished by
 * `finished_ns`. Moves the mapping if it contradicts that. Without calibration it is the estimate.
 * Call it before mapping that work's stamps.
 */
void gpu_clock_bound(struct gpu_clock *clock, uint64_t first_ticks, uint64_t last_ticks,
                     uint64_t submit_ns, uint64_t finished_ns);

uint64_t gpu_clock_time_ns(const struct gpu_clock *clock, uint64_t ticks);

/* The time between two stamps, or 0 if they are in the wrong order. */
uint64_t gpu_clock_elapsed_ns(const struct gpu_clock *clock, uint64_t from_ticks,
                              uint64_t to_ticks);

/* Forgets the mapping, after the counter has jumped. */
void gpu_clock_reset(struct gpu_clock *clock);

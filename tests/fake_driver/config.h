/*
 * FAKE_PROFILE=NAME makes the driver behave like a real one; config.c has the settings of each.
 *
 *   radv    Barriers and query copies take GPU time. An acquire sleeps until its image is free.
 *   anv     The same, with a narrow clock, and a GPU that slows down to stay 90% busy.
 *   nvidia  An acquire returns early, so the GPU waits for the display. A FIFO present spins.
 *   tiler   Each timestamp takes GPU time, and a semaphore holds up only the work that needs it.
 *
 * FAKE_REFRESH_HZ=N is the display's rate: 60 in a profile, and otherwise there is no display.
 * FAKE_DRIVER changes single settings, also of a profile: "NAME=NUMBER", separated by spaces.
 */
#pragma once

#include <stdint.h>

enum calibration {
    CALIBRATION_NONE,
    CALIBRATION_EXT,
    CALIBRATION_KHR,
};

struct config {
    double valid_bits;
    double period_ns;
    double wrap_after_ms; /* from the creation of the device; 0 for never */
    double drift_ppm;
    double calibration;          /* enum calibration */
    double calibration_error_ms; /* calibrated readings count from another epoch than stamps */
    double noisy_readings;       /* every so many calibrations, one is 3 ms late; 0 for none */
    double group_size;           /* physical devices */
    double vendor;
    double unmap_at_exit; /* its exit handler takes all memory away */
    double flush_us;      /* each timestamp takes this long, and the device calls itself llvmpipe */
    double statistics;    /* whether pipelineStatisticsQuery is offered */
    double fail_call;     /* this call, of those that can run out of memory, does; from 1 */
    double signal_in_submit; /* this submit of work, from 1, first raises SIGUSR1 */
    double lost_fill;        /* this fill of a buffer, from 1, writes nothing */
    double trace;            /* prints the true start of each dispatch as the fact "started_ms" */
    double draw_ns;          /* CPU time that these commands spend */
    double descriptors_ns;   /* vkCmdBindDescriptorSets */
    double constants_ns;
    double pipeline_ns;     /* vkCmdBindPipeline */
    double compile_us;      /* CPU time for each pipeline that is created */
    double barrier_us;      /* GPU time of a barrier, unless it is one for the host */
    double stamp_us;        /* GPU time of a timestamp */
    double query_copy_us;   /* GPU time of a command that copies results */
    double target_busy;     /* work takes up to twice as long, to keep the GPU this busy; 0 to 1 */
    double late_waits;      /* a batch waits for semaphores only at its first barrier or work */
    double early_acquire;   /* the semaphore of an acquire waits for the display, not the call */
    double spin_in_present; /* a FIFO present spins until the one before it is on the display */
    double refresh_hz;      /* with 0, neither an acquire nor a present ever waits */
    double counters;        /* it has VK_KHR_performance_query, with the counters of counters.c */
    double lock_is_taken;   /* by another process */
    double valu_busy;       /* these two are those counters' values, in percent */
    double l2_hits;
    double executables;      /* it has VK_KHR_pipeline_executable_properties */
    double present_wait;     /* it has that extension, and VK_KHR_present_id */
    double budget_mb;        /* it has VK_EXT_memory_budget; half of this is in use */
    double restart_after_ms; /* the counter starts again from 0 then, as after a suspend */
};

extern struct config config;

/* Ends the program if a variable names something unknown. */
void config_read(void);

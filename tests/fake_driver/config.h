/* The variable FAKE_DRIVER configures the driver: "NAME=NUMBER", separated by spaces. */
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
    double pipeline_ns; /* vkCmdBindPipeline */
};

extern struct config config;

/* Ends the program if the variable names something unknown. */
void config_read(void);

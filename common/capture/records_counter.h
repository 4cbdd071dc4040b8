/* Records of what the GPU counts, and of what sensors read. */
#pragma once

#include "common/capture/codec.h"

enum counter_source {
    SOURCE_STATISTICS, /* pipeline statistics */
    SOURCE_HARDWARE,
    SOURCE_SENSORS,
    COUNTER_SOURCE_COUNT,
};

enum {
    COUNTER_LIMIT = 64, /* for each source */
    FIXED_STATISTICS_COUNT = 7,
};

struct counter_record {
    uint32_t id; /* from 0, within its source */
    uint32_t source;
    const char *name, *unit, *meaning;
    bool
        is_level; /* such as a share or a clock, which is averaged; else an amount, which adds up */
};

/* One counter, over the passes in which it had its turn. */
struct counter_sum {
    uint32_t counter;
    uint64_t passes;
    uint64_t ns;  /* their time on the GPU; at least 1 each */
    double total; /* of the values; for a level, each times its pass's ns */
};

/* The passes and dispatches with one label that finished in the next slice. */
struct counter_sums_record {
    uint32_t source;
    uint32_t label;
    uint64_t passes;
    uint64_t pixels; /* of their targets, summed; 0 for dispatches; or NOT_MEASURED */
    uint32_t count;
    struct counter_sum sums[COUNTER_LIMIT];
};

/* Readings that were taken in the next slice. */
struct sensors_record {
    uint32_t count;
    struct sensor_reading {
        uint32_t counter;
        double value;
    } readings[COUNTER_LIMIT];
};

/* Pipeline statistics as older captures hold them, in the order of enum statistic. */
struct fixed_statistics_record {
    uint32_t label;
    uint64_t passes, pixels;
    uint64_t values[FIXED_STATISTICS_COUNT]; /* or NOT_MEASURED */
};

record_coder counter_record_code, counter_sums_record_code, sensors_record_code,
    fixed_statistics_record_code;

/* The counters that drawprof itself names: pipeline statistics and sensors. */
#pragma once

#include "common/capture/records_counter.h"

/* In the order of Vulkan's results. */
enum statistic {
    STATISTIC_VERTICES,
    STATISTIC_PRIMITIVES,
    STATISTIC_VERTEX_INVOCATIONS,
    STATISTIC_CLIPPING_IN,
    STATISTIC_CLIPPING_OUT,
    STATISTIC_FRAGMENT_INVOCATIONS,
    STATISTIC_COMPUTE_INVOCATIONS,
    STATISTIC_COUNT,
};

enum sensor {
    SENSOR_GPU_CLOCK,
    SENSOR_GPU_MEMORY_CLOCK,
    SENSOR_GPU_LOAD,
    SENSOR_GPU_POWER,
    SENSOR_GPU_TEMPERATURE,
    SENSOR_POWER_THROTTLE,
    SENSOR_HEAT_THROTTLE,
    SENSOR_OTHER_THROTTLE,
    SENSOR_VRAM_USED,
    SENSOR_VRAM_TOTAL,
    SENSOR_MEMORY_USED,
    SENSOR_MEMORY_BUDGET,
    SENSOR_CPU_CLOCK,
    SENSOR_COUNT,
};

/* These leave `id` at 0. */
struct counter_record statistic_describe(enum statistic statistic);
struct counter_record sensor_describe(enum sensor sensor);

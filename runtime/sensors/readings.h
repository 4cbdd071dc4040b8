/* One reading of any sensors, on its way into the capture. Any thread. */
#pragma once

#include "common/counters/known.h"

/* All zero has none. */
struct readings {
    uint32_t taken; /* a bit for each */
    double values[SENSOR_COUNT];
};

/* Of several values for one sensor, such as the clocks of all cores, the highest counts. */
void readings_add(struct readings *readings, enum sensor sensor, double value);
void readings_add_throttle(struct readings *readings, enum sensor sensor, bool is_throttled);
void readings_send(const struct readings *readings);

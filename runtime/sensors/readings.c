#include "runtime/sensors/readings.h"

#include "common/os/lock.h"
#include "runtime/gpu/counters.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"

void readings_add(struct readings *readings, enum sensor sensor, double value)
{
    /* A GPU that rests at that moment has no clock. */
    bool is_clock = sensor == SENSOR_GPU_CLOCK || sensor == SENSOR_CPU_CLOCK;
    if (!real_is_storable(value) || (is_clock && value <= 0))
        return;
    if (!(readings->taken >> sensor & 1) || value > readings->values[sensor])
        readings->values[sensor] = value;
    readings->taken |= 1U << sensor;
}

void readings_add_throttle(struct readings *readings, enum sensor sensor, bool is_throttled)
{
    readings_add(readings, sensor, is_throttled ? 100 : 0);
}

void readings_send(const struct readings *readings)
{
    /* A forked child may have inherited the lock. */
    if (recording_has_ended())
        return;
    /* Too large for the stack of a hook. */
    static struct sensors_record record;
    static os_mutex lock = OS_MUTEX_INIT;
    os_mutex_lock(&lock);
    record.count = 0;
    for (int sensor = 0; sensor < SENSOR_COUNT; sensor++) {
        uint32_t id =
            readings->taken >> sensor & 1 ? counters_define(sensor_describe(sensor)) : NO_COUNTER;
        if (id != NO_COUNTER)
            record.readings[record.count++] = (struct sensor_reading){id, readings->values[sensor]};
    }
    if (record.count)
        record_queue_send(RECORD_SENSORS, sensors_record_code, &record);
    os_mutex_unlock(&lock);
}

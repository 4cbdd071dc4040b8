/* The sensors that the system itself offers. For one thread, which may wait for a file. */
#pragma once

#include "runtime/sensors/readings.h"

struct system_sensors;

/* `where` is the folder of sysfs, or NULL for the usual one. NULL when out of memory. */
struct system_sensors *system_sensors_create(const char *where);
void system_sensors_destroy(struct system_sensors *sensors);

/* Takes the numbers of sensors_name_gpu. Neither of these two wakes a GPU. */
void system_sensors_find_gpu(struct system_sensors *sensors, uint32_t vendor, uint32_t device);
bool system_sensors_gpu_sleeps(const struct system_sensors *sensors);

/* On the PCI bus, as "0000:01:00.0", or "". It holds as long as `sensors`. */
const char *system_sensors_gpu_address(const struct system_sensors *sensors);

void system_sensors_read_cpu(struct system_sensors *sensors, struct readings *readings);
void system_sensors_read_gpu(struct system_sensors *sensors, uint64_t now_ns,
                             struct readings *readings);

/* The name of NVIDIA's management library. */
extern const char system_nvml_library[];

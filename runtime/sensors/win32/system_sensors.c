/* Windows has no sensors that need no vendor's library. NVML and Vulkan's budget still work. */
#include "runtime/sensors/system_sensors.h"

#include <stdlib.h>

const char system_nvml_library[] = "nvml.dll";

struct system_sensors {
    char gpu_address[1];
};

struct system_sensors *system_sensors_create(const char *where)
{
    (void)where;
    return calloc(1, sizeof(struct system_sensors));
}

void system_sensors_destroy(struct system_sensors *sensors)
{
    free(sensors);
}

void system_sensors_find_gpu(struct system_sensors *sensors, uint32_t vendor, uint32_t device)
{
    (void)sensors, (void)vendor, (void)device;
}

bool system_sensors_gpu_sleeps(const struct system_sensors *sensors)
{
    (void)sensors;
    return false;
}

const char *system_sensors_gpu_address(const struct system_sensors *sensors)
{
    return sensors->gpu_address;
}

void system_sensors_read_cpu(struct system_sensors *sensors, struct readings *readings)
{
    (void)sensors, (void)readings;
}

void system_sensors_read_gpu(struct system_sensors *sensors, uint64_t now_ns,
                             struct readings *readings)
{
    (void)sensors, (void)now_ns, (void)readings;
}

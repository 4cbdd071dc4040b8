#include "runtime/sensors/sensors.h"

#include <stdatomic.h>
#include <string.h>

#include "common/counters/vendors.h"
#include "runtime/gpu/gpu_spans.h"
#include "runtime/process/clock.h"
#include "runtime/process/controls.h"
#include "runtime/process/frame_counter.h"
#include "runtime/process/process.h"
#include "runtime/sensors/nvml.h"
#include "runtime/sensors/system_sensors.h"

#define IS_NAMED (UINT64_C(1) << 63)
/* Each reading puts off a GPU's sleep, so they stop this long after the program's last work. */
#define IN_USE_NS (1500 * NS_PER_MS)

static _Atomic uint64_t named_gpu;

bool sensors_are_wanted(void)
{
    return recording_is_running() && !setting_means_no(process_settings()->sensors);
}

uint64_t sensors_next_ns(uint64_t now_ns)
{
    return (now_ns + NS_PER_S / 2) / NS_PER_S * NS_PER_S + NS_PER_S / 2;
}

void sensors_name_gpu(uint32_t vendor, uint32_t device)
{
    uint64_t none = 0;
    if (sensors_are_wanted() &&
        atomic_compare_exchange_strong(&named_gpu, &none,
                                       IS_NAMED | (uint64_t)vendor << 32 | device) &&
        vendor == VENDOR_NVIDIA)
        nvml_start();
}

static bool gpu_is_in_use(uint64_t now_ns)
{
    uint64_t used_ns = MAX(frame_counter_last_end_ns(), gpu_spans_last_submit_ns());
    return used_ns && now_ns < used_ns + IN_USE_NS;
}

void sensors_read_if_due(void)
{
    static struct system_sensors *sensors;
    static bool has_looked, has_looked_for_gpu;
    static uint64_t due_ns = NS_PER_S / 2;

    uint64_t now_ns = clock_now_ns();
    if (now_ns < due_ns || !sensors_are_wanted() || controls_is_paused())
        return;
    due_ns = sensors_next_ns(now_ns);
    const char *where = process_settings()->sensors;
    if (!has_looked)
        sensors = system_sensors_create(strcmp(where, "auto") == 0 ? NULL : where);
    has_looked = true;
    if (!sensors)
        return;

    uint64_t gpu = atomic_load(&named_gpu);
    if (gpu && !has_looked_for_gpu)
        system_sensors_find_gpu(sensors, (uint32_t)((gpu & ~IS_NAMED) >> 32), (uint32_t)gpu);
    has_looked_for_gpu = gpu != 0;

    struct readings readings = {0};
    system_sensors_read_cpu(sensors, &readings);
    if (gpu && gpu_is_in_use(now_ns) && !system_sensors_gpu_sleeps(sensors)) {
        system_sensors_read_gpu(sensors, now_ns, &readings);
        nvml_ask_for_reading(system_sensors_gpu_address(sensors));
    }
    readings_send(&readings);
}

#include "runtime/sensors/nvml.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/os/process.h"
#include "common/os/thread.h"
#include "runtime/process/driver_gate.h"
#include "runtime/process/own_threads.h"
#include "runtime/process/self_stats.h"
#include "runtime/sensors/system_sensors.h"
#include "sampler/interface.h"

/* NVML's numbers. Its functions return 0 for success. */
enum {
    CLOCK_GRAPHICS = 0,
    CLOCK_MEMORY = 2,
    TEMPERATURE_GPU = 0,
    REASONS_POWER = 0x4 | 0x80,
    REASONS_HEAT = 0x20 | 0x40,
    REASON_HARDWARE = 0x8, /* comes with the hardware's two of those, or alone */
};

struct nvml {
    int (*init)(void);
    int (*get_count)(unsigned *count);
    int (*get_by_index)(unsigned index, void **device);
    int (*get_by_address)(const char *address, void **device);
    int (*get_clock)(void *device, int clock, unsigned *megahertz);
    int (*get_loads)(void *device, unsigned percent[2]);
    int (*get_power)(void *device, unsigned *milliwatts);
    int (*get_temperature)(void *device, int sensor, unsigned *celsius);
    int (*get_memory)(void *device, unsigned long long total_free_used[3]);
    int (*get_reasons)(void *device, unsigned long long *reasons);
};

static os_semaphore wake;
static atomic_bool is_running;
static struct driver_gate gate;
static const char *_Atomic gpu_address;

static bool load(const char *name, void *field)
{
    void *function = NULL;
    os_load_function(system_nvml_library, name, &function);
    memcpy(field, &function, sizeof function);
    return function;
}

/* NULL unless it is certain which GPU it is. NVML wakes only the one whose handle is asked for. */
static void *open_device(struct nvml *nvml, const char *address)
{
    if (!load("nvmlInit_v2", &nvml->init) || !load("nvmlDeviceGetCount_v2", &nvml->get_count) ||
        !load("nvmlDeviceGetHandleByIndex_v2", &nvml->get_by_index) ||
        !load("nvmlDeviceGetHandleByPciBusId_v2", &nvml->get_by_address) || nvml->init() != 0)
        return NULL;
    load("nvmlDeviceGetClockInfo", &nvml->get_clock);
    load("nvmlDeviceGetUtilizationRates", &nvml->get_loads);
    load("nvmlDeviceGetPowerUsage", &nvml->get_power);
    load("nvmlDeviceGetTemperature", &nvml->get_temperature);
    load("nvmlDeviceGetMemoryInfo", &nvml->get_memory);
    if (!load("nvmlDeviceGetCurrentClocksEventReasons", &nvml->get_reasons))
        load("nvmlDeviceGetCurrentClocksThrottleReasons", &nvml->get_reasons);

    void *device = NULL;
    unsigned count = 0;
    if (address[0])
        return nvml->get_by_address(address, &device) == 0 ? device : NULL;
    bool is_only = nvml->get_count(&count) == 0 && count == 1;
    return is_only && nvml->get_by_index(0, &device) == 0 ? device : NULL;
}

static void read_device(const struct nvml *nvml, void *device)
{
    struct readings readings = {0};
    unsigned number, loads[2];
    unsigned long long memory[3], reasons;
    if (nvml->get_clock && nvml->get_clock(device, CLOCK_GRAPHICS, &number) == 0)
        readings_add(&readings, SENSOR_GPU_CLOCK, number);
    if (nvml->get_clock && nvml->get_clock(device, CLOCK_MEMORY, &number) == 0)
        readings_add(&readings, SENSOR_GPU_MEMORY_CLOCK, number);
    if (nvml->get_loads && nvml->get_loads(device, loads) == 0)
        readings_add(&readings, SENSOR_GPU_LOAD, loads[0]);
    if (nvml->get_power && nvml->get_power(device, &number) == 0)
        readings_add(&readings, SENSOR_GPU_POWER, number / 1000.0);
    if (nvml->get_temperature && nvml->get_temperature(device, TEMPERATURE_GPU, &number) == 0)
        readings_add(&readings, SENSOR_GPU_TEMPERATURE, number);
    if (nvml->get_memory && nvml->get_memory(device, memory) == 0) {
        readings_add(&readings, SENSOR_VRAM_TOTAL, (double)memory[0]);
        readings_add(&readings, SENSOR_VRAM_USED, (double)memory[2]);
    }
    if (nvml->get_reasons && nvml->get_reasons(device, &reasons) == 0) {
        readings_add_throttle(&readings, SENSOR_POWER_THROTTLE, reasons & REASONS_POWER);
        readings_add_throttle(&readings, SENSOR_HEAT_THROTTLE, reasons & REASONS_HEAT);
        readings_add_throttle(&readings, SENSOR_OTHER_THROTTLE,
                              reasons & REASON_HARDWARE &&
                                  !(reasons & (REASONS_POWER | REASONS_HEAT)));
    }
    readings_send(&readings);
}

static void close_gate(void)
{
    driver_gate_close(&gate);
}

static void run(void)
{
    struct nvml nvml = {0};
    void *device = NULL;
    uint64_t counted_ns = 0;
    for (os_semaphore_wait(&wake); driver_gate_enter(&gate); os_semaphore_wait(&wake)) {
        /* Again, so that it runs before the exit handlers that NVML has now registered. */
        if (!device && (device = open_device(&nvml, atomic_load(&gpu_address))))
            atexit(close_gate);
        if (device)
            read_device(&nvml, device);
        driver_gate_leave(&gate);
        if (!device)
            break;
        uint64_t running_ns = os_current_thread_running_ns();
        self_stats_add_cost(COST_RECORDER, running_ns - counted_ns);
        counted_ns = running_ns;
    }
    atomic_store(&is_running, false);
}

void nvml_start(void)
{
    os_semaphore_init(&wake);
    atomic_store(&is_running,
                 atexit(close_gate) == 0 && own_thread_start_helper(NVML_THREAD_NAME, run, &wake));
}

void nvml_ask_for_reading(const char *pci_address)
{
    atomic_store(&gpu_address, pci_address);
    if (atomic_load(&is_running))
        os_semaphore_post(&wake);
}

/* Sensors in sysfs: amdgpu, i915, xe, hwmon, devfreq and cpufreq. */
#include "runtime/sensors/system_sensors.h"

#include <stdlib.h>
#include <string.h>

#include "common/os/file.h"
#include "common/os/linux/procfs.h"
#include "common/util/array.h"
#include "common/util/text.h"
#include "runtime/process/log.h"
#include "runtime/sensors/linux/gpu_folder.h"

const char system_nvml_library[] = "libnvidia-ml.so.1";

enum file_format {
    FORMAT_NUMBER,
    FORMAT_ENERGY, /* a total, whose growth is the power */
    FORMAT_AMD_METRICS,
};

struct sensor_file {
    const char *path; /* a star in it stands for each entry of that folder */
    enum sensor sensor;
    double scale;
    enum file_format format;
};

#define HWMON "device/hwmon/*/"
#define I915_THROTTLE "gt/gt0/throttle_reason_"
#define XE_CLOCK "device/tile0/gt0/freq0/"

static const struct sensor_file gpu_files[] = {
    {HWMON "freq1_input", SENSOR_GPU_CLOCK, 1e-6},
    {"gt_act_freq_mhz", SENSOR_GPU_CLOCK, 1},
    {XE_CLOCK "act_freq", SENSOR_GPU_CLOCK, 1},
    {"cur_freq", SENSOR_GPU_CLOCK, 1e-6},
    {HWMON "freq2_input", SENSOR_GPU_MEMORY_CLOCK, 1e-6},
    {"device/gpu_busy_percent", SENSOR_GPU_LOAD, 1},
    {HWMON "power1_average", SENSOR_GPU_POWER, 1e-6},
    {HWMON "power1_input", SENSOR_GPU_POWER, 1e-6},
    {HWMON "energy1_input", SENSOR_GPU_POWER, 1e-6, FORMAT_ENERGY},
    {HWMON "temp1_input", SENSOR_GPU_TEMPERATURE, 1e-3},
    {HWMON "temp2_input", SENSOR_GPU_TEMPERATURE, 1e-3},
    {"device/mem_info_vram_used", SENSOR_VRAM_USED, 1},
    {"device/mem_info_vram_total", SENSOR_VRAM_TOTAL, 1},
    {I915_THROTTLE "pl1", SENSOR_POWER_THROTTLE, 100},
    {I915_THROTTLE "pl2", SENSOR_POWER_THROTTLE, 100},
    {I915_THROTTLE "pl4", SENSOR_POWER_THROTTLE, 100},
    {I915_THROTTLE "thermal", SENSOR_HEAT_THROTTLE, 100},
    {I915_THROTTLE "prochot", SENSOR_HEAT_THROTTLE, 100},
    {XE_CLOCK "throttle/reason_pl1", SENSOR_POWER_THROTTLE, 100},
    {XE_CLOCK "throttle/reason_pl2", SENSOR_POWER_THROTTLE, 100},
    {XE_CLOCK "throttle/reason_pl4", SENSOR_POWER_THROTTLE, 100},
    {XE_CLOCK "throttle/reason_thermal", SENSOR_HEAT_THROTTLE, 100},
    {XE_CLOCK "throttle/reason_prochot", SENSOR_HEAT_THROTTLE, 100},
    {"device/gpu_metrics", .format = FORMAT_AMD_METRICS},
};

static const struct sensor_file cpu_file = {"devices/system/cpu/cpufreq/*/scaling_cur_freq",
                                            SENSOR_CPU_CLOCK, 1e-3};

struct found_file {
    const struct sensor_file *kind;
    char *path;
    double last_value;
    uint64_t last_ns;
};

typedef ARRAY(struct found_file) file_list;

struct system_sensors {
    char sysfs[PATH_MAX];
    struct gpu_folder gpu;
    file_list cpu_files, gpu_files;
};

struct expansion {
    file_list *files;
    const struct sensor_file *kind;
    const char *folder, *rest;
};

static void add_if_there(const char *name, void *context)
{
    const struct expansion *expansion = context;
    char bytes[PATH_MAX];
    struct text path = TEXT_IN(bytes);
    text_append(&path, "%s%s%s", expansion->folder, name, expansion->rest);
    char *copy = name[0] != '.' && os_file_is_readable(bytes) ? strdup(bytes) : NULL;
    if (copy && !ARRAY_PUSH(expansion->files, (struct found_file){expansion->kind, copy}))
        free(copy);
}

static void find_files(file_list *files, const char *root, const struct sensor_file *kind)
{
    char bytes[PATH_MAX];
    struct text folder = TEXT_IN(bytes);
    const char *star = strchr(kind->path, '*');
    text_append(&folder, "%s/%.*s", root, (int)strcspn(kind->path, "*"), kind->path);
    struct expansion expansion = {files, kind, bytes, star ? star + 1 : ""};
    if (star)
        os_list_folder(bytes, add_if_there, &expansion);
    else
        add_if_there("", &expansion);
}

struct system_sensors *system_sensors_create(const char *where)
{
    struct system_sensors *sensors = calloc(1, sizeof *sensors);
    if (!sensors)
        return NULL;
    if (where && os_file_kind_of(where) != OS_FILE_FOLDER)
        log_problem("--sensors takes auto, off or the folder of sysfs, and %s is no folder.",
                    where);
    snprintf(sensors->sysfs, sizeof sensors->sysfs, "%s", where ?: "/sys");
    find_files(&sensors->cpu_files, sensors->sysfs, &cpu_file);
    return sensors;
}

static void finish_files(file_list *files)
{
    ARRAY_FOR_EACH (file, files)
        free(file->path);
    ARRAY_FINISH(files);
}

void system_sensors_destroy(struct system_sensors *sensors)
{
    finish_files(&sensors->cpu_files);
    finish_files(&sensors->gpu_files);
    free(sensors);
}

void system_sensors_find_gpu(struct system_sensors *sensors, uint32_t vendor, uint32_t device)
{
    gpu_folder_find(&sensors->gpu, sensors->sysfs, "/proc/self", vendor, device);
    if (sensors->gpu.candidates > 1)
        log_note("The GPU's sensors are not read: %u GPUs could be the one that the program uses.",
                 sensors->gpu.candidates);
    for (size_t i = 0; sensors->gpu.candidates == 1 && i < COUNT_OF(gpu_files); i++)
        find_files(&sensors->gpu_files, sensors->gpu.path, &gpu_files[i]);
}

bool system_sensors_gpu_sleeps(const struct system_sensors *sensors)
{
    if (sensors->gpu.candidates != 1)
        return false;
    char path[PATH_MAX + 32], status[32];
    snprintf(path, sizeof path, "%s/device/power/runtime_status", sensors->gpu.path);
    return procfs_read(path, status, sizeof status) > 0 &&
           strncmp(status, "suspend", strlen("suspend")) == 0;
}

const char *system_sensors_gpu_address(const struct system_sensors *sensors)
{
    return sensors->gpu.candidates == 1 ? sensors->gpu.pci_address : "";
}

/* gpu_metrics 1.3, and 2.2 to 2.4 on APUs, have reasons that mean the same on every chip. */
static void read_amd_metrics(const char *bytes, size_t size, struct readings *readings)
{
    uint64_t reasons;
    int format = size > 4 ? bytes[2] : 0, content = size > 4 ? bytes[3] : 0;
    size_t offset = format == 1 && content == 3                   ? 112
                    : format == 2 && content >= 2 && content <= 4 ? 120
                                                                  : size;
    if (offset + sizeof reasons > size)
        return;
    memcpy(&reasons, bytes + offset, sizeof reasons);
    if (reasons == UINT64_MAX)
        return;
    /* Limits of power, then of current; of temperature; the rest. */
    readings_add_throttle(readings, SENSOR_POWER_THROTTLE, reasons & UINT32_MAX);
    readings_add_throttle(readings, SENSOR_HEAT_THROTTLE, reasons >> 32 & UINT16_MAX);
    readings_add_throttle(readings, SENSOR_OTHER_THROTTLE, reasons >> 48);
}

static void read_file(struct found_file *file, uint64_t now_ns, struct readings *readings)
{
    char bytes[256], *end;
    const struct sensor_file *kind = file->kind;
    ssize_t size = procfs_read(file->path, bytes, sizeof bytes);
    if (size <= 0)
        return;
    if (kind->format == FORMAT_AMD_METRICS) {
        read_amd_metrics(bytes, (size_t)size, readings);
        return;
    }
    double value = (double)strtoll(bytes, &end, 10) * kind->scale;
    if (end == bytes)
        return;
    if (kind->format == FORMAT_NUMBER)
        readings_add(readings, kind->sensor, value);
    else if (file->last_ns && value >= file->last_value)
        readings_add(readings, kind->sensor,
                     (value - file->last_value) * NS_PER_S / (double)(now_ns - file->last_ns));
    file->last_value = value;
    file->last_ns = now_ns;
}

void system_sensors_read_cpu(struct system_sensors *sensors, struct readings *readings)
{
    ARRAY_FOR_EACH (file, &sensors->cpu_files)
        read_file(file, 0, readings);
}

void system_sensors_read_gpu(struct system_sensors *sensors, uint64_t now_ns,
                             struct readings *readings)
{
    ARRAY_FOR_EACH (file, &sensors->gpu_files)
        read_file(file, now_ns, readings);
}

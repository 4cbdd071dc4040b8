/*
 * NVML for one GPU at 0000:01:00.0, with fixed readings. Like the real one, it keeps a descriptor,
 * which every thread that calls it must have. It prints "= nvml loaded" as it starts.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NOT_SUPPORTED = 3,
    NOT_FOUND = 6,
};

static int gpu;

int nvmlInit_v2(void)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", open("/dev/null", O_RDONLY | O_CLOEXEC));
    printf("= nvml %s\n",
           access(path, F_OK) == 0 ? "loaded" : "has descriptors that the program lacks");
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = getenv("FAKE_NVML_TWO_GPUS") ? 2 : 1;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device)
{
    *device = &gpu;
    return index == 0 ? 0 : NOT_FOUND;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **device)
{
    *device = &gpu;
    return strcmp(address, "0000:01:00.0") == 0 ? 0 : NOT_FOUND;
}

int nvmlDeviceGetClockInfo(void *device, int clock, unsigned *megahertz)
{
    *megahertz = clock == 0 ? 1755 : 7000;
    return clock == 0 || clock == 2 ? 0 : NOT_SUPPORTED;
}

int nvmlDeviceGetUtilizationRates(void *device, unsigned percent[2])
{
    percent[0] = 97;
    percent[1] = 40;
    return 0;
}

int nvmlDeviceGetPowerUsage(void *device, unsigned *milliwatts)
{
    return NOT_SUPPORTED;
}

int nvmlDeviceGetTemperature(void *device, int sensor, unsigned *celsius)
{
    *celsius = 83;
    return 0;
}

int nvmlDeviceGetMemoryInfo(void *device, unsigned long long total_free_used[3])
{
    memcpy(total_free_used, (unsigned long long[]){8000000000, 5000000000, 3000000000},
           3 * sizeof *total_free_used);
    return 0;
}

/* The older name. These are the hardware's slowdown, and its reason: heat. */
int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *reasons)
{
    *reasons = 0x8 | 0x40;
    return 0;
}

/* Makers of GPUs by their PCI numbers, and why theirs may offer no counters in either API. */
#pragma once

enum {
    VENDOR_UNKNOWN,
    VENDOR_AMD = 0x1002,
    VENDOR_IMAGINATION = 0x1010,
    VENDOR_APPLE = 0x106b,
    VENDOR_NVIDIA = 0x10de,
    VENDOR_ARM = 0x13b5,
    VENDOR_BROADCOM = 0x14e4,
    VENDOR_QUALCOMM = 0x5143,
    VENDOR_INTEL = 0x8086,
};

#define LACK_IN_SOFTWARE "It is a software driver, with no hardware to count."
#define LACK_ON_INTEL                                                                            \
    "Linux lets users read Intel's counters after `sysctl dev.i915.perf_stream_paranoid=0`, or " \
    "with the xe driver `sysctl dev.xe.observation_paranoid=0`."
#define LACK_ON_NVIDIA \
    "NVIDIA's driver gives counters only to its own tools. Sensors and --shader-stats do work."

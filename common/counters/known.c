#include "common/counters/known.h"

struct counter_record statistic_describe(enum statistic statistic)
{
    static const char *const words[STATISTIC_COUNT][2] = {
        {"vertices", "Vertices that draws submitted"},
        {"primitives", "Primitives that draws submitted"},
        {"vertex_invocations", "Runs of the vertex shader"},
        {"primitives_before_clipping", "Primitives that reached clipping"},
        {"primitives_after_clipping", "Primitives that left clipping"},
        {"fragment_invocations", "Runs of the fragment shader"},
        {"compute_invocations", "Runs of the compute shader"},
    };
    return (struct counter_record){0, SOURCE_STATISTICS, words[statistic][0], "count",
                                   words[statistic][1]};
}

struct counter_record sensor_describe(enum sensor sensor)
{
    static const char *const words[SENSOR_COUNT][3] = {
        {"gpu_clock", "megahertz", "The GPU's clock, while it runs"},
        {"gpu_memory_clock", "megahertz", "The clock of the GPU's memory"},
        {"gpu_load", "percent", "How busy all programs keep the GPU"},
        {"gpu_power", "watts", "The power that the GPU draws"},
        {"gpu_temperature", "celsius", "The GPU's temperature"},
        {"throttled_by_power", "percent", "Readings at which a power limit held the clock down"},
        {"throttled_by_heat", "percent", "Readings at which heat held the clock down"},
        {"throttled_otherwise", "percent", "Readings at which something else held the clock down"},
        {"vram_used", "bytes", "Video memory that all programs use"},
        {"vram_total", "bytes", "Video memory that there is"},
        {"gpu_memory_used", "bytes", "What this process uses of the GPU's largest heap"},
        {"gpu_memory_budget", "bytes", "What the driver says that it can use of that heap"},
        {"cpu_clock", "megahertz", "The clock of the fastest core"},
    };
    return (struct counter_record){
        0, SOURCE_SENSORS, words[sensor][0], words[sensor][1], words[sensor][2], true};
}

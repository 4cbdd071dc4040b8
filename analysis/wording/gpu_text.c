#include "analysis/wording/gpu_text.h"

#include "analysis/wording/phrases.h"

const char *pass_bound_name(enum pass_bound bound)
{
    static const char *const names[] = {NULL, "overdraw", "arithmetic", "memory"};
    return names[bound];
}

const char *slowdown_cause_name(enum slowdown_cause cause)
{
    static const char *const names[SLOWDOWN_CAUSE_COUNT] = {"gpu-clock", "cpu-clock", "memory"};
    return names[cause];
}

void say_pass_limit(struct text *text, const struct pass_limit *limit)
{
    double value = limit->figures[limit->evidence], busy = limit->figures[FIGURE_SHADERS_BUSY];
    switch (limit->bound) {
    case PASS_BOUND_OVERDRAW:
        text_append(text,
                    " Overdraw probably limits it: %.1f fragments are shaded for each pixel. Draw "
                    "front to back, or blend fewer layers.",
                    value);
        break;
    case PASS_BOUND_ARITHMETIC:
        text_append(text,
                    " Arithmetic limits it: the shader cores are %.0f%% busy. Shorten its shaders.",
                    value);
        break;
    case PASS_BOUND_MEMORY:
        text_append(text, " Memory probably limits it (%s %.0f%%",
                    figure_describe(limit->evidence).name, value);
        if (!isnan(busy))
            text_append(text, ", shaders busy %.0f%%", busy);
        text_append(text, "). Read less: smaller formats, mipmaps, fewer samples.");
        break;
    default:
        if (limit->has_hardware_counters)
            text_append(text, " Its counters show no single limit.");
    }
}

void say_slowdown(struct text *text, enum slowdown_cause cause, const struct slowdown *slowdown)
{
    if (slowdown->seconds == 0)
        return;
    text_append(text, " For %.0f s, first at %.0f s, frames take %s ms instead of %s while ",
                slowdown->seconds, (double)slowdown->start_ns / NS_PER_S,
                words_ms(slowdown->slow_ms).text, words_ms(slowdown->fast_ms).text);
    if (cause == SLOWDOWN_MEMORY) {
        text_append(text, "the GPU's memory is full: %.0f%% instead of %.0f%%.",
                    100 * slowdown->slow_level, 100 * slowdown->fast_level);
        return;
    }
    text_append(text, "the %s's clock is down from %.0f to %.0f MHz",
                cause == SLOWDOWN_GPU_CLOCK ? "GPU" : "CPU", slowdown->fast_level,
                slowdown->slow_level);
    if (slowdown->throttle != SENSOR_COUNT)
        text_append(text, ", throttled%s",
                    slowdown->throttle == SENSOR_POWER_THROTTLE  ? " by a power limit"
                    : slowdown->throttle == SENSOR_HEAT_THROTTLE ? " by heat"
                                                                 : "");
    if (!isnan(slowdown->celsius))
        text_append(text, ", at %.0f C", slowdown->celsius);
    text_append(text, ".");
}

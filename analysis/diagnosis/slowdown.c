#include "analysis/diagnosis/slowdown.h"

#define SLOWER 1.1
#define AS_FAST 1.05
#define LOWER_CLOCK 0.9
#define FULL 0.95
#define THROTTLED_MORE 50 /* in percent of the readings */

enum {
    FEWEST_WINDOWS = 2
};

/* Some windows, and their means. */
struct window_group {
    struct spread ms, level, celsius, throttles[3];
};

static double level_of(const struct counters *counters, enum slowdown_cause cause, size_t window)
{
    if (cause != SLOWDOWN_MEMORY)
        return sensor_in_window(
            counters, cause == SLOWDOWN_GPU_CLOCK ? SENSOR_GPU_CLOCK : SENSOR_CPU_CLOCK, window);
    double own = sensor_in_window(counters, SENSOR_MEMORY_USED, window) /
                 sensor_in_window(counters, SENSOR_MEMORY_BUDGET, window);
    double all = sensor_in_window(counters, SENSOR_VRAM_USED, window) /
                 sensor_in_window(counters, SENSOR_VRAM_TOTAL, window);
    double share = isfinite(own) ? own : all;
    return isfinite(share) ? share : NAN;
}

static void add_if_known(struct spread *spread, double value)
{
    if (!isnan(value))
        spread_add(spread, value);
}

static void add_window(struct window_group *group, const struct counters *counters, size_t window,
                       double frame_ms, double level)
{
    spread_add(&group->ms, frame_ms);
    spread_add(&group->level, level);
    add_if_known(&group->celsius, sensor_in_window(counters, SENSOR_GPU_TEMPERATURE, window));
    for (size_t i = 0; i < COUNT_OF(group->throttles); i++)
        add_if_known(&group->throttles[i],
                     sensor_in_window(counters, SENSOR_POWER_THROTTLE + i, window));
}

/* A part that is not the limit lowers its clock because frames are slow, and not the other way
 * round. */
static bool could_be_cause(enum slowdown_cause cause, enum bound bound, double level,
                           double fast_level)
{
    if (cause == SLOWDOWN_MEMORY)
        return level >= FULL && fast_level < FULL && bound != BOUND_PACED;
    bool is_limit = cause == SLOWDOWN_GPU_CLOCK ? bound == BOUND_GPU : bound_is_cpu(bound);
    return is_limit && level <= LOWER_CLOCK * fast_level;
}

static bool is_judged(const struct window_pace *pace, double level)
{
    return pace->frame_ms > 0 && pace->bound != BOUND_IDLE && !isnan(level);
}

/* The frame time of the second fastest window, so that one odd second sets no standard. */
static double find_fast_ms(const struct model *model, const struct window_pace *paces,
                           enum slowdown_cause cause)
{
    double least = INFINITY, second = INFINITY;
    for (size_t i = 0; i < model->cpu->windows.count; i++) {
        if (is_judged(&paces[i], level_of(model->counters, cause, i))) {
            second = fmin(second, fmax(least, paces[i].frame_ms));
            least = fmin(least, paces[i].frame_ms);
        }
    }
    return second;
}

struct slowdown slowdown_find(const struct model *model, const struct window_pace *paces,
                              enum slowdown_cause cause)
{
    const struct counters *counters = model->counters;
    double fast_ms = find_fast_ms(model, paces, cause);
    struct window_group fast = {0}, slow = {0};
    for (size_t i = 0; i < model->cpu->windows.count; i++) {
        double level = level_of(counters, cause, i);
        if (is_judged(&paces[i], level) && paces[i].frame_ms <= AS_FAST * fast_ms)
            add_window(&fast, counters, i, paces[i].frame_ms, level);
    }

    struct slowdown found = {.fast_ms = spread_mean(&fast.ms),
                             .fast_level = spread_mean(&fast.level),
                             .throttle = SENSOR_COUNT};
    for (size_t i = 0; i < model->cpu->windows.count; i++) {
        const struct window *window = &model->cpu->windows.items[i];
        double level = level_of(counters, cause, i);
        if (!is_judged(&paces[i], level) || paces[i].frame_ms < SLOWER * fast_ms ||
            !could_be_cause(cause, paces[i].bound, level, found.fast_level))
            continue;
        found.start_ns = slow.ms.count ? found.start_ns : window->start_ns;
        found.seconds += (double)(window->end_ns - window->start_ns) / NS_PER_S;
        add_window(&slow, counters, i, paces[i].frame_ms, level);
    }
    if (slow.ms.count < FEWEST_WINDOWS)
        return (struct slowdown){0};

    found.slow_ms = spread_mean(&slow.ms);
    found.slow_level = spread_mean(&slow.level);
    found.celsius = cause == SLOWDOWN_GPU_CLOCK ? spread_mean(&slow.celsius) : NAN;
    /* Many GPUs are always at their power limit, and some always claim to be hot. */
    for (size_t i = 0; cause == SLOWDOWN_GPU_CLOCK && i < COUNT_OF(slow.throttles); i++) {
        if (spread_mean(&slow.throttles[i]) - spread_mean(&fast.throttles[i]) >= THROTTLED_MORE)
            found.throttle = SENSOR_POWER_THROTTLE + i;
    }
    return found;
}

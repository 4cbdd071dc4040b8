#include "runtime/hud/frame_limit.h"

/* Shares of a frame. */
#define SATURATED 0.88
#define FULL 0.97
#define NOTABLE 0.1
#define EVEN 0.005
#define ON_RATE 0.002
#define MISSES_REFRESH 1.15
#define CATCHES_UP 0.94

/* Times by which a run of frames strays further than one frame: under a clock, and at work. */
#define CLOCK_DRIFT 1.4
#define WORKS_DRIFT 1.9

#define SLOWEST_CLOCK_NS (45.0 * NS_PER_MS)
#define JUDGED_NS (2 * NS_PER_S)

enum {
    FEWEST_FRAMES = 3,
    FRAMES_FOR_A_CLOCK = 48,
    FRAMES_FOR_ANY_RATE = 96,
    MOST_FRAMES = 192,
    SHORTEST_RUN = 10,
    FEWEST_RUNS = 24,
};

/* Means of the frames that are no hitches, as shares of their length. */
struct load {
    size_t count;
    double frame_ns;
    double cpu, calls, core_wait, call_wait, gpu;
};

static struct load measure_load(struct frame_list frames)
{
    struct load load = {0};
    double timed_ns = 0, newest_timed_ns = 0, newest_gpu_ns = 0;
    for (size_t i = 0; i < frames.count; i++) {
        const struct recent_frame *frame = &frames.items[i];
        if (frames.is_hitch[i] || frame->cpu_ns == NOT_MEASURED)
            continue;
        load.count++;
        load.frame_ns += (double)frame->duration_ns;
        load.cpu += (double)frame->cpu_ns;
        load.calls += (double)frame->busiest_calls_ns;
        load.core_wait += (double)frame->busiest_runnable_ns;
        load.call_wait += (double)frame->call_wait_ns;
        /* The newest frame with any results may not have all of them yet. */
        if (frame->gpu_ns != NOT_MEASURED) {
            load.gpu += newest_gpu_ns;
            timed_ns += newest_timed_ns;
            newest_gpu_ns = (double)frame->gpu_ns;
            newest_timed_ns = (double)frame->duration_ns;
        }
    }
    double ns = MAX(load.frame_ns, 1);
    return (struct load){load.count,
                         ns / (double)MAX(load.count, 1),
                         load.cpu / ns,
                         load.calls / ns,
                         load.core_wait / ns,
                         load.call_wait / ns,
                         load.gpu / MAX(timed_ns, 1)};
}

/* It reorders them. Not qsort, which may allocate. */
static int64_t select_rank(int64_t *values, size_t count, size_t rank)
{
    for (size_t i = 1; i < count; i++) {
        int64_t value = values[i];
        size_t j = i;
        for (; j > 0 && values[j - 1] > value; j--)
            values[j] = values[j - 1];
        values[j] = value;
    }
    return values[rank];
}

/* The lengths of the newest frames, with 0 for a hitch and for the frames that make up for it. */
struct series {
    int64_t ns[MOST_FRAMES];
    size_t count, longest_run;
};

/* It holds until the next call. */
static const struct series *series_of(struct frame_list frames, double frame_ns)
{
    static struct series series;
    series.count = MIN(frames.count, MOST_FRAMES);
    series.longest_run = 0;
    bool is_late = false;
    for (size_t i = 0, index = frames.count - series.count, run = 0; i < series.count;
         i++, index++) {
        uint64_t ns = frames.items[index].duration_ns;
        is_late = frames.is_hitch[index] || (is_late && (double)ns < CATCHES_UP * frame_ns);
        series.ns[i] = is_late ? 0 : (int64_t)ns;
        run = is_late ? 0 : run + 1;
        series.longest_run = MAX(series.longest_run, run);
    }
    return &series;
}

struct run_lengths {
    size_t count;
    double median_ns, deviation_ns;
};

/* Of every `lag` ordinary frames in a row. */
static struct run_lengths measure_runs(const struct series *series, size_t lag)
{
    static int64_t ns[MOST_FRAMES];
    int64_t sum_ns = ns[0] = 0;
    size_t count = 0;
    for (size_t i = 0, run = 0; i < series->count; i++) {
        run = series->ns[i] ? run + 1 : 0;
        sum_ns = run ? sum_ns + series->ns[i] - (run > lag ? series->ns[i - lag] : 0) : 0;
        if (run >= lag)
            ns[count++] = sum_ns;
    }
    int64_t median_ns = select_rank(ns, count, count / 2);
    for (size_t i = 0; i < count; i++)
        ns[i] = MAX(ns[i] - median_ns, median_ns - ns[i]);
    return (struct run_lengths){count, (double)median_ns,
                                (double)select_rank(ns, count, count * 2 / 3)};
}

static bool is_near(double ns, double period_ns)
{
    return ns > (1 - ON_RATE) * period_ns && ns < (1 + ON_RATE) * period_ns;
}

static bool is_known_rate(double frame_ns, uint64_t refresh_ns)
{
    static const double rates[] = {24, 25, 30, 50, 60, 72, 75, 90, 100, 120, 144, 165};
    bool is_known = is_near(frame_ns, (double)refresh_ns);
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        is_known |= is_near(frame_ns, NS_PER_S / rates[i]);
    return is_known;
}

enum clock_sign {
    CLOCK_NONE,
    CLOCK_UNSURE,
    CLOCK_LIKELY, /* very even work looks the same */
    CLOCK_CERTAIN,
};

/* The errors of work add up, while a clock makes up for them. */
static enum clock_sign find_clock(struct frame_list frames, double frame_ns, uint64_t refresh_ns)
{
    const struct series *series = series_of(frames, frame_ns);
    size_t lag = MAX(series->longest_run / 4, SHORTEST_RUN);
    struct run_lengths single = measure_runs(series, 1), runs = measure_runs(series, lag);
    bool is_even = single.deviation_ns <= EVEN * single.median_ns;
    if (runs.count < FEWEST_RUNS)
        return frame_ns > SLOWEST_CLOCK_NS && !is_even ? CLOCK_NONE : CLOCK_UNSURE;
    bool keeps_time = runs.deviation_ns <= CLOCK_DRIFT * single.deviation_ns;
    if ((keeps_time || is_even) && is_known_rate(runs.median_ns / (double)lag, refresh_ns))
        return CLOCK_CERTAIN;
    if (keeps_time && series->longest_run >= FRAMES_FOR_ANY_RATE)
        return CLOCK_LIKELY;
    return runs.deviation_ns >= WORKS_DRIFT * single.deviation_ns ? CLOCK_NONE : CLOCK_UNSURE;
}

/* The time of calls includes their share of the wait for a core. */
static enum frame_limit limit_on_cpu(const struct load *load, bool times_draws)
{
    double calls = load->calls / (load->cpu + load->core_wait);
    if (calls > 0.55)
        return LIMIT_DRIVER;
    return calls < 0.45 && times_draws ? LIMIT_PROGRAM : LIMIT_CPU;
}

/* Vsync rounds a frame up to the next refresh, so the work that missed one fills only a part. */
static enum frame_limit limit_behind_vsync(const struct load *load, double refresh,
                                           bool times_draws)
{
    if (load->cpu > refresh && load->gpu < refresh)
        return limit_on_cpu(load, times_draws);
    return load->gpu > refresh && load->cpu < refresh ? LIMIT_GPU : LIMIT_WAITS_IN_CALLS;
}

static bool is_long_enough(struct frame_list frames)
{
    return frames.count >= FRAMES_FOR_A_CLOCK ||
           frame_list_newest(frames, JUDGED_NS).count < frames.count;
}

enum frame_limit frame_limit_find(struct frame_list frames, uint64_t refresh_ns, bool times_draws)
{
    struct load load = measure_load(frame_list_newest(frames, JUDGED_NS));
    if (load.count < FEWEST_FRAMES || !is_long_enough(frames))
        return LIMIT_UNKNOWN;
    enum clock_sign clock =
        find_clock(frame_list_newest(frames, 2 * JUDGED_NS), load.frame_ns, refresh_ns);
    double busy = load.cpu + load.core_wait, refresh = (double)refresh_ns / load.frame_ns;
    bool cpu_is_full = busy >= SATURATED;
    /* A GL pass holds the gaps between its commands, so a full GPU must also be waited for. */
    bool gpu_is_full = load.gpu >= SATURATED && load.call_wait >= NOTABLE;
    bool misses_refresh = refresh_ns && refresh * MISSES_REFRESH < 1;

    if (misses_refresh && !cpu_is_full && !gpu_is_full && load.call_wait > (1 - busy) / 2)
        return limit_behind_vsync(&load, refresh, times_draws);
    if (gpu_is_full && (load.gpu >= FULL || clock == CLOCK_NONE))
        return cpu_is_full ? LIMIT_UNKNOWN : LIMIT_GPU;
    if (clock == CLOCK_CERTAIN || (clock == CLOCK_LIKELY && !cpu_is_full && !gpu_is_full))
        return LIMIT_PACED;
    if (cpu_is_full && (clock != CLOCK_NONE || load.core_wait > load.cpu))
        return LIMIT_UNKNOWN;
    if (cpu_is_full)
        return limit_on_cpu(&load, times_draws);
    if (load.core_wait > 1 - busy)
        return LIMIT_UNKNOWN;
    if (load.call_wait > (1 - busy) / 2)
        return LIMIT_WAITS_IN_CALLS;
    /* Calls that are not timed may wait as well. */
    return times_draws && load.calls + load.call_wait < (1 - busy) / 2 ? LIMIT_WAITS_OUTSIDE_CALLS
                                                                       : LIMIT_UNKNOWN;
}

const char *frame_limit_words(enum frame_limit limit)
{
    static const char *const words[LIMIT_COUNT] = {
        [LIMIT_UNKNOWN] = "limit unknown",
        [LIMIT_GPU] = "GPU-bound",
        [LIMIT_PROGRAM] = "CPU-bound: program",
        [LIMIT_DRIVER] = "CPU-bound: driver",
        [LIMIT_CPU] = "CPU-bound",
        [LIMIT_PACED] = "paced",
        [LIMIT_WAITS_IN_CALLS] = "waits in API calls",
        [LIMIT_WAITS_OUTSIDE_CALLS] = "waits outside the API",
    };
    return words[limit];
}

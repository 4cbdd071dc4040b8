#include "analysis/diagnosis/cadence.h"

#include "analysis/model/percentile.h"

/* Shares of a frame. */
#define EVEN 0.01
#define STEADY 0.06
#define ON_REFRESH 0.01
#define MISSES_REFRESH 0.15
#define ON_COMMON_RATE 0.0012

#define SHORTEST_PACED_MS 1.9
#define RHYTHM_GAIN 3.0 /* times by which whole periods are more even than single frames */
#define OUTLIER 5.0     /* times the usual deviation */
#define MOST_OUTLIERS 0.25
#define ABSORBS 4.0 /* times by which the calls vary more than the frames */

/*
 * The drift of frames' ends from a straight line, over the variance of their lengths, is a half
 * under a clock. Work reaches what is expected of it by these only about once in a thousand times.
 */
#define CLOCK_DRIFT 0.75
#define SHARE_OF_WORKS_DRIFT 0.15
#define LEAST_WORKS_DRIFT 1.8

/* Times by which a quarter of the frames together may miss a known rate by more than one does. */
#define RATE_DRIFT 2.0

enum {
    FRAMES_FOR_A_RATE = 8,
    FRAMES_FOR_A_KNOWN_RATE = 32,
    FRAMES_FOR_CERTAINTY = 150,
    MOST_FRAMES = 192,
    LONGEST_RHYTHM = 6,
    PERIODS_FOR_A_CLOCK = 48, /* with fewer, a rhythm has to be judged frame by frame */
};

struct frame_series {
    const struct frame *frames;
    size_t count;
    size_t stride;                  /* the period of their rhythm, or 1 */
    double median_ms, deviation_ms; /* of `stride` frames together */
};

/* Leaves the distances from the median in `ms`, and the median of those in `deviation_ms`. */
static double find_median(float *ms, size_t count, double *deviation_ms)
{
    float median_ms = percentile_select(ms, count, count / 2);
    for (size_t i = 0; i < count; i++)
        ms[i] = fabsf(ms[i] - median_ms);
    *deviation_ms = percentile_select(ms, count, count * 3 / 4) * 2 / 3;
    return median_ms;
}

static double length_ms(const struct frame_series *series, size_t last)
{
    return ms_of(series->frames[last].end_ns - series->frames[last - series->stride].end_ns);
}

static struct frame_series measure(const struct frame *frames, size_t count, size_t stride)
{
    struct frame_series series = {frames, count, stride};
    float ms[MOST_FRAMES];
    for (size_t i = stride; i < count; i++)
        ms[i - stride] = (float)length_ms(&series, i);
    series.median_ms = find_median(ms, count - stride, &series.deviation_ms);
    return series;
}

static struct frame_series find_series(const struct frame *frames, size_t count)
{
    struct frame_series best = measure(frames, count, 1);
    for (size_t stride = 2; stride <= MIN(LONGEST_RHYTHM, count / 4); stride++) {
        if (best.deviation_ms <= EVEN * best.median_ms / (double)best.stride)
            break;
        struct frame_series series = measure(frames, count, stride);
        if (RHYTHM_GAIN * series.deviation_ms < best.deviation_ms)
            best = series;
    }
    return best;
}

/* Sums for lines of one slope through the ends of several runs of frames. */
struct line_fit {
    double xx, xy, yy;             /* about each run's mean */
    double steps, step, step_step; /* of the frames' lengths */
    double points, points_points;  /* of the runs' sizes */
};

/* Returns where the next run begins. */
static size_t add_run(struct line_fit *fit, const struct frame_series *series, size_t first,
                      double furthest_ms)
{
    double count = 1, y = 0, sum_y = 0, sum_xy = 0, sum_yy = 0;
    size_t next = first + series->stride;
    for (; next < series->count; next += series->stride) {
        double step = length_ms(series, next) - series->median_ms;
        if (fabs(step) > furthest_ms)
            break;
        y += step;
        sum_y += y;
        sum_xy += count * y;
        sum_yy += y * y;
        count++;
        fit->step += step;
        fit->step_step += step * step;
    }
    fit->xx += count * (count * count - 1) / 12;
    fit->xy += sum_xy - (count - 1) / 2 * sum_y;
    fit->yy += sum_yy - sum_y * sum_y / count;
    fit->steps += count - 1;
    fit->points += count;
    fit->points_points += count * count;

    /* After a late frame, the next ones make up for it as fast as their work allows. */
    if (next < series->count && length_ms(series, next) > 2 * series->median_ms) {
        while (next + series->stride < series->count &&
               length_ms(series, next + series->stride) < (1 - STEADY) * series->median_ms)
            next += series->stride;
    }
    return next;
}

/* The errors of work add up, while a clock makes up for them. An outlier begins a new run. */
static bool drifts_as_a_clock(const struct frame_series *series, double furthest_ms)
{
    struct line_fit fit = {0};
    for (size_t phase = 0; phase < series->stride; phase++) {
        for (size_t first = phase; first < series->count;)
            first = add_run(&fit, series, first, furthest_ms);
    }
    double variation = fit.step_step - fit.step * fit.step / fit.steps;
    if (fit.steps < (1 - MOST_OUTLIERS) * fit.points || !(variation > 1e-9))
        return false;

    /* A random walk of n points strays by n / 6 from its mean, and by n / 15 from its own line. */
    double drift = (fit.yy - fit.xy * fit.xy / fit.xx) / variation;
    double run_points = fit.points_points / fit.points;
    double works_drift = run_points * (1 / 6.0 - 1 / 10.0 * run_points / fit.points);
    return works_drift >= LEAST_WORKS_DRIFT &&
           drift <= fmax(CLOCK_DRIFT, SHARE_OF_WORKS_DRIFT * works_drift);
}

/* A limiter starts anew after a late frame. Audio comes in chunks, so its outliers are no delay. */
static bool keeps_time(const struct frame_series *series, bool has_vsync)
{
    double half_ms = series->median_ms / (double)series->stride / 2;
    if (drifts_as_a_clock(series, fmin(OUTLIER * series->deviation_ms, half_ms)) ||
        drifts_as_a_clock(series, half_ms))
        return true;
    if (has_vsync || series->stride == 1 || series->count >= series->stride * PERIODS_FOR_A_CLOCK)
        return false;
    struct frame_series single = measure(series->frames, series->count, 1);
    return drifts_as_a_clock(&single, half_ms);
}

/* With no slope to fit, this needs fewer frames than drifts_as_a_clock, and bears more noise. */
static bool holds_period(const struct frame *frames, size_t count, double period_ms)
{
    float errors[MOST_FRAMES];
    for (size_t i = 1; i < count; i++)
        errors[i - 1] = (float)fabs(ms_of(frames[i].end_ns - frames[i - 1].end_ns) - period_ms);
    double single_ms = percentile_select(errors, count - 1, count * 3 / 5);

    size_t lag = count / 4, near = 0;
    double sum_ms = 0;
    for (size_t i = lag; i < count; i++) {
        double error_ms =
            ms_of(frames[i].end_ns - frames[i - lag].end_ns) - (double)lag * period_ms;
        if (fabs(error_ms) <= RATE_DRIFT * single_ms) {
            sum_ms += error_ms;
            near++;
        }
    }
    return single_ms > 1e-5 && 2 * near > count - lag &&
           fabs(sum_ms) <= ON_COMMON_RATE * period_ms * (double)(lag * near);
}

static bool holds_common_rate(const struct frame *frames, size_t count, double frame_ms)
{
    static const double rates[] = {24, 25, 29.97, 30,  50,  59.94, 60,
                                   72, 75, 90,    100, 120, 144,   165};
    for (size_t i = 0; i < COUNT_OF(rates) && count >= FRAMES_FOR_A_KNOWN_RATE; i++) {
        if (fabs(frame_ms * rates[i] / 1000 - 1) <= MISSES_REFRESH &&
            holds_period(frames, count, 1000 / rates[i]))
            return true;
    }
    return false;
}

/* A limiter that counts from each frame's start drifts, but hides what the calls take. */
static bool absorbs_calls(const struct model *model, const struct frame_series *series)
{
    float ms[MOST_FRAMES] = {0};
    for (size_t i = 0; i < series->count; i++) {
        const struct frame *frame = &series->frames[i];
        budget_take_steps(model->budget, frame->thread_count + STAGE_COUNT);
        for (size_t k = frame->first_thread; k < frame->first_thread + frame->thread_count; k++) {
            const struct frame_thread *part = &model->frames->threads.items[k];
            if (part->thread == frame->presenter && !part->light)
                ms[i] = (float)ms_of(frame->duration_ns) - part->stage_ms[STAGE_APP] -
                        part->stage_ms[STAGE_WAIT] - part->stage_ms[STAGE_PRESENT];
        }
    }
    double deviation_ms;
    find_median(ms, series->count, &deviation_ms);
    return deviation_ms > ABSORBS * fmax(series->deviation_ms, 1e-3);
}

/* At a low rate, the seconds around a window are too few frames. Earlier ones count if alike. */
static struct frame_series lengthen(const struct model *model, struct frame_series series)
{
    const struct frame *earliest = model->frames->all.items + model->outline->startup_frames;
    size_t added = MIN(subtract_or_zero(FRAMES_FOR_CERTAINTY, series.count),
                       (size_t)(series.frames - earliest));
    if (added <= LONGEST_RHYTHM)
        return series;
    struct frame_series earlier = measure(series.frames - added, added, series.stride);
    return fabs(earlier.median_ms - series.median_ms) <= STEADY * series.median_ms
               ? find_series(earlier.frames, added + series.count)
               : series;
}

/* Until a queue of images or of sound is full, nothing holds the frames back. */
static struct frame_series drop_filling(struct frame_series series)
{
    size_t filling = 0;
    while (series.stride == 1 && filling < series.count / 3 &&
           length_ms(&series, filling + 1) < (1 - STEADY / 2) * series.median_ms)
        filling++;
    return filling > 2 ? find_series(series.frames + filling, series.count - filling) : series;
}

struct cadence cadence_of(const struct model *model, struct time_span window)
{
    struct cadence cadence = {.display = recent_waits_display(model->waits, window.end_ns - 1)};
    struct time_span part = gaps_recorded_part(&model->outline->gaps, window.start_ns);
    uint64_t start_ns = MAX(subtract_or_zero(window.start_ns, NS_PER_S), part.start_ns);
    uint64_t end_ns = MIN(window.end_ns + NS_PER_S, part.end_ns);
    size_t first =
        MAX(frame_table_count_before(model->frames, start_ns), model->outline->startup_frames);
    size_t count = subtract_or_zero(frame_table_count_before(model->frames, end_ns), first);
    if (count < FRAMES_FOR_A_RATE)
        return cadence;
    first += subtract_or_zero(count, MOST_FRAMES) / 2;
    struct frame_series series =
        find_series(&model->frames->all.items[first], MIN(count, MOST_FRAMES));
    series = drop_filling(lengthen(model, series));
    count = series.count;
    budget_take_steps(model->budget, LOOK_UP_STEPS * LONGEST_RHYTHM * count);

    double frame_ms = series.median_ms / (double)series.stride;
    if (frame_ms < SHORTEST_PACED_MS)
        return cadence;
    cadence.is_even = series.deviation_ms <= EVEN * frame_ms;
    cadence.is_steady = series.deviation_ms <= STEADY * frame_ms;

    /* Vsync moves each end to a refresh, and uneven frames then hide the drift of their work. */
    bool has_vsync = cadence.display.mode == PRESENT_MODE_FIFO;
    double mean_ms =
        ms_of(series.frames[count - 1].end_ns - series.frames->end_ns) / (double)(count - 1);
    bool shows_drift = !has_vsync || (cadence.is_steady && mean_ms >= (1 - STEADY / 2) * frame_ms);
    bool has_common_rate = holds_common_rate(series.frames, count, frame_ms);
    bool has_known_rate = shows_drift && has_common_rate;
    if (cadence.display.period_ns) {
        double periods = frame_ms / ms_of(cadence.display.period_ns);
        has_known_rate |= fabs(periods - round(periods)) <= ON_REFRESH && shows_drift;
        cadence.misses_refresh = periods > 1 + MISSES_REFRESH;
    }
    cadence.is_clocked = has_known_rate || (shows_drift && keeps_time(&series, has_vsync)) ||
                         (cadence.is_even && absorbs_calls(model, &series));
    cadence.is_doubtful =
        (cadence.is_clocked || has_common_rate) && !has_known_rate && count < FRAMES_FOR_CERTAINTY;
    return cadence;
}

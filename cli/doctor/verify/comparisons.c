#include "cli/doctor/verify/comparisons.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/percentile.h"
#include "cli/ui/format.h"
#include "common/util/checked_alloc.h"

#define TIME_TOLERANCE 0.1
#define FRAME_GROWTH_TOLERANCE 0.2
#define LEAST_FULL_GPU_SHARE 0.85

/* Beyond these the planted cost is not the only thing that the frames show. */
#define MOST_PREEMPTED_SHARE 0.15
#define LEAST_PLANTED_SHARE 0.7
#define WIDEST_RANGE 0.4 /* of its upper end */

bool scene_was_calm(const struct probe_run *run)
{
    /* It is NAN where the system does not say. */
    return !(probe_run_number(run, "preempted_share") > MOST_PREEMPTED_SHARE);
}

static enum result too_busy(struct results *results)
{
    results_explain(results, "The machine was too busy to hold a planted cost. Close other "
                             "programs and try again.");
    return RESULT_NOT_MEASURED;
}

static enum result no_timestamps(struct results *results)
{
    results_explain(results, "The driver has no timestamps, so GPU time is not measured.");
    return RESULT_NOT_MEASURED;
}

static bool has_timestamps(const struct probe_run *run)
{
    return probe_run_fact(run, "timestamps", 0);
}

/* For a figure of a steady scene that is not the planted one. */
static enum result judge_miss(struct results *results, const struct probe_run *run)
{
    if (!scene_was_calm(run))
        return too_busy(results);
    double share = probe_run_number(run, "planted_share");
    if (share >= LEAST_PLANTED_SHARE)
        return RESULT_WRONG;
    results_explain(results, "A planted limit took only %s of its scene's time.",
                    format_percent(share).text);
    return RESULT_NOT_MEASURED;
}

static void compare_count(struct results *results, const char *check, double truth, double found)
{
    results_add(results, check, format_count(truth).text, format_count(found).text,
                truth == found ? RESULT_RIGHT : RESULT_WRONG);
}

static struct spread pass_ms(const struct profile *profile, const char *label)
{
    ARRAY_FOR_EACH (pass, &profile->gpu.passes) {
        if (strcmp(run_info_name(&profile->run, pass->label), label) == 0)
            return pass->sums[SCOPE_ALL].ms;
    }
    return (struct spread){0};
}

static double pass_fact(const struct probe_run *run, const char *label, const char *name)
{
    return probe_run_number(run, format_text("%s_%s", label, name).text);
}

static void compare_pass_count(struct results *results, const struct probe_run *run)
{
    const struct profile *profile = &run->profile;
    double truth = pass_fact(run, "light", "count") + pass_fact(run, "heavy", "count");
    double found = (double)(pass_ms(profile, "light").count + pass_ms(profile, "heavy").count);
    double dropped = (double)profile->run.drops[DROP_GPU_SPANS];
    enum result result = found == truth ? RESULT_RIGHT : RESULT_WRONG;
    if (!has_timestamps(run) && found == 0) {
        result = no_timestamps(results);
    } else if (found < truth && found + dropped >= truth) {
        results_explain(results, "drawprof says that it could not time %s passes.",
                        format_count(dropped).text);
        result = RESULT_NOT_MEASURED;
    }
    results_add(results, "passes timed", format_count(truth).text, format_count(found).text,
                result);
}

void compare_counts(struct results *results, const struct probe_run *run)
{
    compare_count(results, "frames", probe_run_number(run, "frames"),
                  (double)run->profile.frames.all.count);
    compare_count(results, "draws", probe_run_number(run, "draws"),
                  (double)stages_draws(run->profile.cpu.stages));
    compare_pass_count(results, run);
}

void compare_pixels(struct results *results, const struct probe_run *run,
                    const struct probe_run *plain)
{
    const char *truth = probe_run_fact(plain, "pixels", 0);
    const char *found = probe_run_fact(run, "pixels", 0) ?: "blank";
    enum result result = RESULT_NOT_MEASURED;
    if (truth)
        result = strcmp(truth, found) == 0 ? RESULT_RIGHT : RESULT_WRONG;
    else
        results_explain(results, "The driver draws nothing, without drawprof either.");
    results_add(results, "pixels, hashed", truth ?: "blank", found, result);
}

/*
 * The truth is a range: the mean wait for the fence, with and without that for an empty pass.
 * Delays only raise it, so a figure is too low only if it is also below the quickest wait.
 */
void compare_pass_time(struct results *results, const struct probe_run *run, const char *label,
                       struct spread spans)
{
    double most_ms = pass_fact(run, label, "mean_ms");
    double empty_ms = probe_run_number(run, "empty_ms");
    double least_ms = fmax(0, most_ms - empty_ms);
    double quickest_ms = pass_fact(run, label, "quickest_ms") - empty_ms;
    double found_ms = spread_mean(&spans);
    bool is_too_high = found_ms > most_ms * (1 + TIME_TOLERANCE);
    bool is_too_low = found_ms < quickest_ms * (1 - TIME_TOLERANCE) && scene_was_calm(run);

    enum result result = RESULT_RIGHT;
    if ((double)spans.count != pass_fact(run, label, "count"))
        result = RESULT_NOT_MEASURED; /* the row of the count says why */
    else if (is_too_high || is_too_low)
        result = RESULT_WRONG;
    else if (found_ms < least_ms * (1 - TIME_TOLERANCE) || empty_ms > most_ms * WIDEST_RANGE)
        result = too_busy(results);
    results_add(
        results, format_text("%s pass, ms", label).text,
        format_text("%s to %s", format_figure(least_ms).text, format_figure(most_ms).text).text,
        format_figure(found_ms).text, result);
}

void compare_pass_times(struct results *results, const struct probe_run *run)
{
    compare_pass_time(results, run, "light", pass_ms(&run->profile, "light"));
    compare_pass_time(results, run, "heavy", pass_ms(&run->profile, "heavy"));
}

void compare_gpu_busy(struct results *results, const struct probe_run *run)
{
    double busy = 1 - run->profile.verdicts.run.gpu_headroom;
    enum result result = RESULT_RIGHT;
    if (!has_timestamps(run)) {
        result = no_timestamps(results);
    } else if (isnan(busy)) {
        results_explain(results, "drawprof gives no headroom for the GPU.");
        result = RESULT_NOT_MEASURED;
    } else if (busy < LEAST_FULL_GPU_SHARE) {
        result = judge_miss(results, run);
    }
    results_add(results, "full GPU, busy", "100%", format_percent(busy).text, result);
}

/* Of the thread that draws. NAN if there is none. */
static double median_app_ms(const struct frame_table *frames)
{
    ARRAY(float) times = {0};
    ARRAY_FOR_EACH (part, &frames->threads) {
        if (part->draws && !isnan(part->stage_ms[STAGE_APP]))
            CHECK_ALLOC(ARRAY_PUSH(&times, part->stage_ms[STAGE_APP]));
    }
    double ms = times.count ? percentile_select(times.items, times.count, times.count / 2) : NAN;
    ARRAY_FINISH(&times);
    return ms;
}

void compare_program_time(struct results *results, const struct probe_run *run)
{
    double truth_ms = probe_run_number(run, "work_ms");
    double found_ms = median_app_ms(&run->profile.frames);
    bool is_near = fabs(found_ms - truth_ms) <= truth_ms * TIME_TOLERANCE;
    results_add(results, "program's work, ms", format_figure(truth_ms).text,
                format_figure(found_ms).text, is_near ? RESULT_RIGHT : judge_miss(results, run));
}

/* The GPU works beside the thread here, so a query that waits for it makes the frame longer. */
void compare_overhead(struct results *results, const struct probe_run *run,
                      const struct probe_run *plain)
{
    double plain_ms = probe_run_number(plain, "frame_ms"), ms = probe_run_number(run, "frame_ms");
    enum result result = RESULT_RIGHT;
    if (!scene_was_calm(plain) || !scene_was_calm(run))
        result = too_busy(results);
    else if (ms > plain_ms * (1 + FRAME_GROWTH_TOLERANCE))
        result = judge_miss(results, plain);
    results_add(results, "overhead: a frame, ms", format_figure(plain_ms).text,
                format_figure(ms).text, result);
    results_add(results, "overhead: its calls, ms",
                format_figure(probe_run_number(plain, "submit_ms")).text,
                format_figure(probe_run_number(run, "submit_ms")).text, RESULT_SHOWN);
}

void compare_verdict(struct results *results, const struct probe_run *run, const char *check,
                     enum bound planted)
{
    const struct verdict *verdict = &run->profile.verdicts.run;
    enum result result = RESULT_RIGHT;
    if (verdict->bound != planted) {
        results_explain(results, "For planted %s drawprof says: %s. %s", bound_name(planted),
                        bound_title(verdict->bound), verdict->evidence);
        result = verdict->bound == BOUND_UNKNOWN ? RESULT_NOT_MEASURED : judge_miss(results, run);
    }
    results_add(results, check, bound_name(planted), bound_name(verdict->bound), result);
}

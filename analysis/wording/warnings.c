#include "analysis/wording/warnings.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "analysis/model/gpu_kernel.h"
#include "analysis/wording/coverage_text.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

enum {
    FEW_PRESENTS = 10
};

void warnings_add(struct string_set *warnings, const char *format, ...)
{
    char bytes[CAPTURE_MAX_STRING_SIZE];
    struct text text = TEXT_IN(bytes);
    TEXT_APPEND_ARGUMENTS(&text, format);
    text_make_utf8(bytes);
    CHECK_ALLOC(string_set_add(warnings, bytes));
}

void warnings_about_joined_captures(struct string_set *warnings)
{
    warnings_add(warnings, "The file holds several captures, one after another. This is only the "
                           "first: keep each in a file of its own.");
}

void warnings_about_file(struct string_set *warnings, const struct run_info *run,
                         uint64_t damaged_at, uint64_t malformed_records,
                         const struct record *first_malformed)
{
    if (damaged_at)
        warnings_add(warnings,
                     "The capture is damaged at byte %" PRIu64 ", where " CAPTURE_DAMAGE_TEXT
                     "; this is what comes before.",
                     damaged_at);
    else if (!run->complete)
        warnings_add(warnings,
                     "The capture is cut off: the program was killed, crashed or is still "
                     "running, or the disk was full. This is what is there.");
    else if (run->end.reason == END_SIZE_LIMIT)
        warnings_add(warnings, "The capture ended at its size limit, before the program did; "
                               "--max-mb raises the limit.");
    if (malformed_records)
        warnings_add(
            warnings,
            "Malformed records were skipped: %" PRIu64 ". The first, of kind %" PRIu32
            " at byte %" PRIu64
            ", lacks a field, refers to something undefined or is past a limit of the format.",
            malformed_records, first_malformed->kind, first_malformed->offset);
}

static void warn_of_drops(struct string_set *warnings, const struct model *model)
{
    static const char *const what[DROP_KIND_COUNT] = {
        [DROP_RECORDS] = "Records dropped because the disk did not keep up, so totals are too low",
        [DROP_LOG_LINES] = "Log lines dropped because their destination was blocked or closed",
        [DROP_SLOW_CALLS] = "Slow calls that are in the totals but not listed singly",
        [DROP_CALLS] = "Calls not counted, for want of room for their threads",
        [DROP_GPU_SPANS] = "GPU passes dropped, whose time is missing from the GPU's",
        [DROP_GPU_DRAWS] = "Draws that could not be timed singly",
        [DROP_GPU_COUNTERS] = "Passes and dispatches missing from the counters",
    };
    for (int kind = 0; kind < DROP_KIND_COUNT; kind++) {
        if (model->run->drops[kind])
            warnings_add(warnings, "%s: %" PRIu64 ".", what[kind], model->run->drops[kind]);
    }
}

static void warn_of_stops(struct string_set *warnings, const struct model *model)
{
    const struct profile_options *range = model->options;
    uint64_t first_ns = 0;
    size_t count = 0;
    ARRAY_FOR_EACH (stop, &model->run->stops) {
        if (stop->end_ns <= range->from_ns || stop->start_ns >= range->to_ns)
            continue;
        if (count == 0)
            first_ns = stop->start_ns;
        count++;
    }
    char times[48] = "";
    if (count > 1)
        snprintf(times, sizeof times, " in %zu stretches, the first", count);
    if (count)
        warnings_add(
            warnings,
            "The process stood still for %.1f s%s from %.1f s on: it was stopped by a signal or a "
            "debugger, or got no core at all. That time counts for whatever each thread was doing.",
            (double)run_info_stopped_ns(model->run, range->from_ns, range->to_ns) / NS_PER_S, times,
            (double)first_ns / NS_PER_S);
}

static void warn_of_unknown_commands(struct string_set *warnings, const struct model *model)
{
    char bytes[CAPTURE_MAX_STRING_SIZE - 200];
    struct text names = TEXT_IN(bytes);
    ARRAY_FOR_EACH (name, &model->run->unknown_commands.strings)
        text_append(&names, "%s%s", names.length ? ", " : "", *name);
    if (names.length)
        warnings_add(warnings,
                     "The time of commands that this build does not know counts as app: "
                     "%s. Build drawprof with newer Vulkan headers.",
                     bytes);
}

static void warn_of_estimates(struct string_set *warnings, const struct model *model)
{
    ARRAY_FOR_EACH (queue, &model->gpu->queues) {
        if (queue->latency_ms[SCOPE_ALL].count && !queue->info.calibrated)
            warnings_add(warnings,
                         "The GPU's clock cannot be read beside the CPU's here, so when its "
                         "work began, and with it the latency, is an estimate.");
    }
}

/* Without records of surfaces, frames followed whichever window presented while others did not. */
static void warn_of_windows(struct string_set *warnings, const struct model *model)
{
    uint64_t presents = 0;
    ARRAY_FOR_EACH (command, &model->cpu->commands) {
        if (command->name && (strstr(command->name, "SwapBuffers") ||
                              strcmp(command->name, "vkQueuePresentKHR") == 0))
            presents += command->sums[SCOPE_ALL].count;
    }
    size_t frames = model->frames->count;
    if (model->outline->surfaces.all.count == 0 && frames > 0 &&
        presents > frames + frames / 10 + FEW_PRESENTS)
        warnings_add(warnings,
                     "There are %" PRIu64 " presents for %zu frames, so several windows presented. "
                     "This capture does not say which one the frames follow: record it again.",
                     presents, frames);
}

/* A blit or an upload for each swap is how a software renderer shows its picture. */
static void warn_of_missing_draws(struct string_set *warnings, const struct model *model)
{
    uint64_t swaps = 0;
    ARRAY_FOR_EACH (command, &model->cpu->commands) {
        if (command->name && command->api == API_GL && command->stage == STAGE_PRESENT)
            swaps += command->sums[SCOPE_ALL].count;
    }
    const struct call_sum *stages = model->cpu->stages;
    uint64_t pictures =
        stages[STAGE_COPY].count + stages[STAGE_UPLOAD].count + stages[STAGE_DISPATCH].count;
    if (run_info_counts_draws(model->run) && swaps >= FEW_PRESENTS &&
        stages[STAGE_DRAW].count == 0 && pictures < swaps / 2)
        warnings_add(warnings,
                     "The capture looks partial: it has %" PRIu64 " swaps but no draw. If the "
                     "program drew, those calls went past drawprof, and their time counts as app. "
                     "See the limits in opengl.md.",
                     swaps);
}

static void warn_of_kernel_figure(struct string_set *warnings, const struct model *model)
{
    struct gpu_kernel_check check = gpu_kernel_check(model->gpu, model->detail);
    if (check.result != KERNEL_COUNTS_MORE && check.result != KERNEL_COUNTS_LESS)
        return;
    warnings_add(
        warnings, "Timestamps show the GPU %.0f%% busy, but the kernel counts %.0f%% (%.100s). %s",
        100 * check.timed_share, 100 * check.kernel_share, check.engine,
        check.result == KERNEL_COUNTS_MORE
            ? "Some of the program's work is not timed, so the GPU has less headroom than shown."
            : "Passes include time in which the GPU waited or served other programs.");
}

static void warn_of_idle_counters(struct string_set *warnings, const struct model *model)
{
    const struct counter_table *table = &model->counters->tables[SOURCE_HARDWARE];
    const struct counter_sums *all = &table->all.sums[SCOPE_ALL];
    unsigned count = 0;
    for (uint32_t id = 0; all->passes > 0 && id < COUNTER_LIMIT; id++)
        count += table->counters[id].name && isnan(counter_value_of(table, all, id).value);
    if (count)
        warnings_add(
            warnings,
            "Hardware counters without a value: %u. They had no turn, as where command "
            "buffers are recorded only once, or the driver gave none. Ask for fewer at a time.",
            count);
}

static void warn_with(struct string_set *warnings, const struct model *model,
                      void (*say)(struct text *text, const struct model *model))
{
    char bytes[1024];
    struct text text = TEXT_IN(bytes);
    say(&text, model);
    if (text.length)
        warnings_add(warnings, "%s", bytes);
}

void warnings_about_run(struct string_set *warnings, const struct model *model)
{
    if (cpu_range_is_empty(model->cpu))
        warn_with(warnings, model, say_empty_range);
    warn_with(warnings, model, say_time_not_kept);
    warn_with(warnings, model, say_time_paused);
    warn_with(warnings, model, say_unwrapped_stages);
    ARRAY_FOR_EACH (note, &model->run->notes.strings)
        warnings_add(warnings, "%s", *note);
    warn_of_windows(warnings, model);
    warn_of_missing_draws(warnings, model);
    warn_of_stops(warnings, model);
    warn_of_drops(warnings, model);
    warn_of_unknown_commands(warnings, model);
    warn_of_estimates(warnings, model);
    warn_of_kernel_figure(warnings, model);
    warn_of_idle_counters(warnings, model);
}

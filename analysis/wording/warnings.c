#include "analysis/wording/warnings.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/util/text.h"

static void warn_of_the_file(struct profile *profile)
{
    if (profile->damaged_at)
        profile_warn(profile,
                     "The capture is damaged at byte %" PRIu64 ", where " CAPTURE_DAMAGE_TEXT
                     "; this is what comes before.",
                     profile->damaged_at);
    else if (!profile->run.complete)
        profile_warn(profile, "The capture is cut off: the program was killed, crashed or is still "
                              "running, or the disk was full. This is what is there.");
    else if (profile->run.end.reason == END_SIZE_LIMIT)
        profile_warn(profile, "The capture ended at its size limit, before the program did; "
                              "--max-mb raises the limit.");
    if (profile->malformed_records)
        profile_warn(
            profile,
            "Malformed records were skipped: %" PRIu64 ". The first, of kind %" PRIu32
            " at byte %" PRIu64
            ", lacks a field, refers to something undefined or is past a limit of the format.",
            profile->malformed_records, profile->first_malformed.kind,
            profile->first_malformed.offset);
    if (profile_range_is_empty(profile))
        profile_warn(profile, EMPTY_RANGE_MESSAGE, (double)profile->cpu.slice_start_ns / NS_PER_S);
}

static void warn_of_drops(struct profile *profile)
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
        if (profile->run.drops[kind])
            profile_warn(profile, "%s: %" PRIu64 ".", what[kind], profile->run.drops[kind]);
    }
}

static void warn_of_standstills(struct profile *profile)
{
    const struct profile_options *range = &profile->options;
    uint64_t first_ns = 0;
    size_t count = 0;
    ARRAY_FOR_EACH (standstill, &profile->run.stops) {
        if (standstill->end_ns > range->from_ns && standstill->start_ns < range->to_ns &&
            count++ == 0)
            first_ns = standstill->start_ns;
    }
    char times[48] = "";
    if (count > 1)
        snprintf(times, sizeof times, " in %zu stretches, the first", count);
    if (count)
        profile_warn(
            profile,
            "The process stood still for %.1f s%s from %.1f s on: it was stopped by a signal or a "
            "debugger, or got no core at all. That time counts for whatever each thread was doing.",
            (double)run_info_stopped_ns(&profile->run, range->from_ns, range->to_ns) / NS_PER_S,
            times, (double)first_ns / NS_PER_S);
}

static void warn_of_unknown_commands(struct profile *profile)
{
    char bytes[CAPTURE_MAX_STRING_SIZE - 200];
    struct text names = TEXT_IN(bytes);
    ARRAY_FOR_EACH (name, &profile->run.unknown_commands.strings)
        text_append(&names, "%s%s", names.length ? ", " : "", *name);
    if (names.length)
        profile_warn(profile,
                     "The program obtained commands that this build does not know, whose "
                     "time counts as app: %s. Build drawprof with newer Vulkan headers.",
                     bytes);
}

static void warn_of_estimates(struct profile *profile)
{
    ARRAY_FOR_EACH (queue, &profile->gpu.queues) {
        if (queue->latency_ms.count && !queue->info.calibrated)
            profile_warn(profile,
                         "The GPU's clock cannot be read beside the CPU's here, so when its "
                         "work began, and with it the latency, is an estimate.");
    }
}

void warnings_gather(struct profile *profile)
{
    warn_of_the_file(profile);
    ARRAY_FOR_EACH (note, &profile->run.notes.strings)
        profile_warn(profile, "%s", *note);
    warn_of_standstills(profile);
    warn_of_drops(profile);
    warn_of_unknown_commands(profile);
    warn_of_estimates(profile);
}

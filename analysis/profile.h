/*
 * The one model of a capture that every view shows. Records stream in; nothing here touches a
 * driver or prints. To follow a running program, add records and update as often as needed.
 */
#pragma once

#include "analysis/hitches.h"
#include "analysis/model/cpu.h"
#include "analysis/model/frame_table.h"
#include "analysis/model/gpu.h"
#include "analysis/model/gpu_detail.h"
#include "analysis/model/options.h"
#include "analysis/model/resource_budget.h"
#include "analysis/model/run_info.h"
#include "analysis/model/samples.h"
#include "analysis/model/zones.h"
#include "analysis/verdicts.h"

/* It refers to itself, so it must not be moved. */
struct profile {
    struct profile_options options;
    struct run_info run;
    bool uses_api[API_COUNT];
    struct cpu_profile cpu;
    struct frame_table frames;
    struct gpu_profile gpu;
    struct gpu_detail detail;
    struct zone_profile zones;
    struct samples *samples;
    struct activity activity;
    struct hitches hitches;
    struct verdicts verdicts;

    struct resource_budget
        budget; /* once it has a refusal, the figures are wrong: show only that */
    uint64_t malformed_records;
    struct record first_malformed; /* its kind and offset */
    uint64_t damaged_at;           /* where in the file reading had to stop, or 0 */

    /* Filled by profile_update. */
    uint64_t start_ns, end_ns; /* the range, as far as the capture covers it */
    struct string_set warnings;
};

void profile_init(struct profile *profile, const struct profile_options *options);
void profile_add(struct profile *profile, const struct record *record);

/* Adds at most `limit` records. Returns CAPTURE_OK if there may be more, else why it stopped. */
enum capture_status profile_read(struct profile *profile, struct capture_reader *reader,
                                 size_t limit);

/* Brings the windows, their verdicts and the hitches up to date. It costs only what is new. */
void profile_advance(struct profile *profile);

/* That, and all that depends on the whole: the run's verdict, statistics, rankings, warnings. */
void profile_update(struct profile *profile);
void profile_finish(struct profile *profile);

/* Appends why the capture is refused, or returns false if it is not. */
bool profile_tell_refusal(const struct profile *profile, struct text *why);

/* For use during profile_update. A warning is a whole sentence. */
void profile_warn(struct profile *profile, const char *format, ...) PRINTF_LIKE(2, 3);

/* Whether the slice in progress is in the range. */
static inline bool profile_includes_slice(const struct profile *profile)
{
    return options_include(&profile->options, profile->cpu.slice_start_ns);
}

#define EMPTY_RANGE_MESSAGE \
    "Nothing lies in the range that was asked for; the capture is %.1f s long."

static inline bool profile_range_is_empty(const struct profile *profile)
{
    return profile->cpu.windows.count == 0 && profile->cpu.slice_start_ns > 0;
}

static inline double profile_seconds(const struct profile *profile)
{
    return (double)(profile->end_ns - profile->start_ns) / NS_PER_S;
}

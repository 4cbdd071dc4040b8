/*
 * The one analysis of a capture that every view shows. Records stream into the collectors of
 * model/, diagnosis/ finds causes in what they hold, and wording/ puts those into sentences.
 * Nothing here touches a driver or prints. To follow a program, add records and update at will.
 */
#pragma once

#include "analysis/diagnosis/display_times.h"
#include "analysis/diagnosis/excerpts.h"
#include "analysis/hitches.h"
#include "analysis/model/surfaces.h"
#include "analysis/verdicts.h"
#include "analysis/wording/coverage_text.h"
#include "analysis/wording/sample_warnings.h"
#include "analysis/wording/warnings.h"

/* What lets a view select ranges and frames without the capture. */
struct kept_ranges {
    struct step_sums sums;
    struct step_stacks stacks;
    struct excerpts excerpts;
};

/* It refers to itself, so it cannot be moved. */
struct profile {
    struct profile_options options; /* its range is moved to the edges of slices */
    struct time_span asked;
    char range_problem[1024]; /* why the options' range is not in this capture, or "" */
    struct outline outline;
    uint64_t outlined_until; /* an offset in the file */
    struct scopes scopes;
    struct collector_context context;
    struct run_info run;
    struct cpu_profile cpu;
    struct frame_table frames;
    struct gpu_profile gpu;
    struct gpu_detail detail;
    struct counters counters;
    struct zone_profile zones;
    struct samples *samples;
    struct thread_activity activity;
    struct recent_waits waits;
    struct thread_labels labels;
    struct surfaces surfaces;
    struct model model; /* points to the parts above */

    struct hitches hitches;
    struct verdicts verdicts;
    struct kept_ranges *ranges; /* if the options keep them, else NULL */

    struct resource_budget budget; /* after a refusal the figures are wrong: show only that */
    uint64_t malformed_records;
    struct record first_malformed; /* its kind and offset */
    uint64_t damaged_at;           /* where in the file reading had to stop, or 0 */
    bool is_joined;                /* another capture follows in the file */

    /* Filled by profile_update. */
    uint64_t start_ns, end_ns; /* the range, as far as the capture reaches, with its gaps */
    struct display_times display;
    struct string_set warnings;
};

void profile_init(struct profile *profile, const struct profile_options *options);

/* Adds the reader's next record, and hands it out. It first outlines all that the file holds. */
enum capture_status profile_read_record(struct profile *profile, struct capture_reader *reader,
                                        struct record *record);

/* Adds at most `limit` records. Returns CAPTURE_OK if there may be more, else why it stopped. */
enum capture_status profile_read(struct profile *profile, struct capture_reader *reader,
                                 size_t limit);

/* Brings the windows, their verdicts and the hitches up to date. It costs only what is new. */
void profile_advance(struct profile *profile);

/* That, and all that depends on the whole: the run's verdict, statistics, rankings, warnings. */
void profile_update(struct profile *profile);

/* Completes `ranges`, after the last update. No record may follow. */
void profile_end_ranges(const struct profile *profile);
void profile_finish(struct profile *profile);

/* Appends why the capture or its range is refused, or returns false if neither is. */
bool profile_tell_refusal(const struct profile *profile, struct text *why);

/* For an index in cpu_profile's threads. */
static inline const char *profile_thread_label(const struct profile *profile, size_t index)
{
    const struct cpu_thread *thread = &profile->cpu.threads.items[index];
    return thread_label(profile->model.labels, thread->tid, thread->name);
}

/* For an index in the call tree's threads. */
static inline const char *profile_sampled_thread_label(const struct profile *profile, size_t index)
{
    const struct tree_thread *thread = &samples_tree(profile->samples)->threads.items[index];
    return thread_label(profile->model.labels, thread->tid, thread->name);
}

static inline bool profile_range_is_empty(const struct profile *profile)
{
    return cpu_range_is_empty(&profile->cpu);
}

/* After that, no figure may be shown. */
static inline bool profile_is_refused(const struct profile *profile)
{
    return profile->budget.refusal || profile->range_problem[0];
}

/* The part of a span that lies in the range. It may be empty, with its end before its start. */
static inline struct time_span profile_clip(const struct profile *profile, struct time_span span)
{
    return (struct time_span){MAX(span.start_ns, profile->options.from_ns),
                              MIN(span.end_ns, profile->options.to_ns)};
}

static inline double profile_seconds(const struct profile *profile)
{
    return (double)(profile->end_ns - profile->start_ns) / NS_PER_S;
}

/* The part of those that is in no gap. */
static inline double profile_recorded_seconds(const struct profile *profile)
{
    return (double)time_range_length_ns(&profile->scopes.ranges[SCOPE_ALL]) / NS_PER_S;
}

static inline bool profile_has_gaps(const struct profile *profile)
{
    return time_range_overlap_ns(&profile->outline.gaps.time, profile->options.from_ns,
                                 profile->options.to_ns) > 0;
}

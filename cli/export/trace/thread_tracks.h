/* The part of a trace that is about threads: their calls, zones, states and stack samples. */
#pragma once

#include "cli/export/trace/state_track.h"
#include "cli/export/trace/thread_list.h"

struct thread_track {
    bool is_taken; /* by the filter; else the rest means nothing */
    uint32_t track;
    struct state_track states; /* without a writer until it has a track */
    uint64_t unspent_us;       /* running time that no sample of the trace stands for yet */
    uint64_t reported_ns;      /* the end of the last report of time without samples */
};

/* Start from all zero, with the first three set. */
struct thread_tracks {
    const struct profile *profile;
    const struct tree_filter *filter;
    struct trace_writer *writer; /* not used before thread_tracks_start */
    struct thread_list list;
    ARRAY(struct thread_track) tracks; /* as in the list */
    struct string_set names;
    ARRAY(const char *) wait_names; /* by node */
    size_t slow_calls_seen, zones_seen;
    uint64_t samples_seen;

    uint64_t sample_us; /* what each sample of the trace stands for */
    uint64_t samples_written, samples_left_out;
};

/* Fails with a message if the filter takes none of the listed threads. */
void thread_tracks_check_filter(const struct thread_tracks *threads);

/* Adds a track for each of those that it takes. */
void thread_tracks_start(struct thread_tracks *threads);

/* Takes each record after the profile has. */
void thread_tracks_add(struct thread_tracks *threads, const struct record *record);

/* Writes what is left, once the profile is complete. */
void thread_tracks_flush(struct thread_tracks *threads);

/* After the writer has finished, since slices have their names from here. */
void thread_tracks_finish(struct thread_tracks *threads);

/*
 * Streams a trace in bounded memory, in either format. Viewers need the slices of a track to nest.
 * Slices may come in any order, and one that cannot nest goes to a further lane of its track.
 */
#pragma once

#include "cli/export/trace/trace_format.h"

/* Cycle counts become times by a rate that is itself measured. */
#define TRACE_EXACT_SLACK_NS 50000

struct lane_state {
    ARRAY(struct trace_slice) open;
    uint64_t latest_start_ns;
    uint32_t number;
};

struct trace_track {
    const char *name;
    uint32_t id;
    uint32_t thread_lane; /* as in a trace_lane, for its further lanes */
    ARRAY(struct lane_state) lanes;
};

struct trace_writer {
    const struct trace_format *format;
    void *file;
    ARRAY(struct trace_slice) pending;
    ARRAY(struct trace_sample) pending_samples;
    ARRAY(struct trace_track) tracks;
    uint32_t lane_count;
    struct string_set names;
    struct map used_ids;
    uint64_t left_out;
};

void trace_writer_init(struct trace_writer *writer, const struct trace_format *format, FILE *out,
                       const struct trace_process *process);

/* These add a track and return its number. A thread's id is `tid`, unless that is 0 or taken. */
uint32_t trace_writer_track(struct trace_writer *writer, const char *name);
uint32_t trace_writer_thread(struct trace_writer *writer, const char *name, uint32_t tid);
uint32_t trace_writer_track_beside(struct trace_writer *writer, const char *name, uint32_t thread);

/* Cuts a slice to a range. False if nothing is left of it. */
bool trace_slice_cut(struct trace_slice *slice, uint64_t from_ns, uint64_t to_ns);

/* Its strings must outlive the writer. */
void trace_writer_slice(struct trace_writer *writer, struct trace_slice slice);

/* Writes it at once, for a track whose slices all come in order. */
void trace_writer_next_slice(struct trace_writer *writer, struct trace_slice slice);

/* NAN writes nothing. */
void trace_writer_counter(struct trace_writer *writer, struct trace_counter counter);
void trace_writer_mark(struct trace_writer *writer, struct trace_mark mark);

static inline bool trace_writer_takes_samples(const struct trace_writer *writer)
{
    return writer->format->add_samples != NULL;
}

/* `thread` is a track. They may come in any order. */
void trace_writer_sample(struct trace_writer *writer, uint32_t thread, uint64_t time_ns,
                         uint32_t node);

/* Ends the document. Returns the number of slices that found no lane. */
uint64_t trace_writer_finish(struct trace_writer *writer);

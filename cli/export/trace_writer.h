/*
 * Streams Chrome trace-event JSON in bounded memory. Viewers need the slices of a track to nest.
 * Slices may come in any order, and one that cannot nest goes to a further lane of its track.
 */
#pragma once

#include <stdio.h>

#include "common/util/array.h"
#include "common/util/map.h"

struct trace_slice {
    uint32_t track;
    const char *name; /* valid UTF-8, as every string here; it must outlive the writer */
    const char *category;
    uint64_t start_ns, end_ns;
    uint64_t frame;    /* or NOT_MEASURED */
    uint32_t slack_ns; /* how far off its ends may be, and so how much may be cut to make it nest */
    bool sampled;
};

struct trace_lane {
    ARRAY(struct trace_slice) open;
    uint64_t latest_start_ns;
    uint32_t id;
};

struct trace_track {
    ARRAY(struct trace_lane) lanes;
    uint32_t wanted_id;
    const char *prefix, *name;
};

struct trace_writer {
    FILE *out;
    uint32_t pid;
    ARRAY(struct trace_slice) pending;
    ARRAY(struct trace_track) tracks;
    struct map tracks_by_key;
    struct map used_ids;
    uint64_t left_out;
};

void trace_writer_init(struct trace_writer *writer, FILE *out, const char *program, uint32_t pid);

/* Finds or adds the track with that key, and names it. It gets `id` unless that is 0 or taken. */
uint32_t trace_writer_track(struct trace_writer *writer, uint64_t key, uint32_t id,
                            const char *prefix, const char *name);

void trace_writer_slice(struct trace_writer *writer, struct trace_slice slice);

/* The counter has the value from that time on. NAN writes nothing. */
void trace_writer_counter(struct trace_writer *writer, const char *name, uint64_t time_ns,
                          double value);

/* A mark across all tracks. */
void trace_writer_mark(struct trace_writer *writer, const char *name, uint64_t time_ns,
                       const char *remark);

/* Ends the document. Returns the number of slices that found no lane. */
uint64_t trace_writer_finish(struct trace_writer *writer);

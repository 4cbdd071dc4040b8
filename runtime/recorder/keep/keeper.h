/*
 * Writes a capture with --keep: sorts each record into its stream, cuts the events into segments,
 * and protects those around hitches and marks.
 */
#pragma once

#include "common/capture/encode.h"
#include "runtime/recorder/keep/definitions.h"
#include "runtime/recorder/keep/hitch_watch.h"
#include "runtime/recorder/keep/retention.h"

/* In less, the streams that are always open would leave no room for events. */
#define KEEPER_MIN_SIZE (UINT64_C(24) * PAGE_BYTES)

struct keeper_options {
    uint64_t keep_ns, stall_ns;
    uint64_t size_limit; /* at least KEEPER_MIN_SIZE */
    page_output *write;
    void *context;
    void (*ask_renumbering)(void);
};

enum keeper_state {
    KEEPER_WRITING,
    KEEPER_FULL, /* with what cannot be dropped */
    KEEPER_OUT_OF_MEMORY,
};

struct keeper {
    struct keeper_options options;
    enum keeper_state state; /* after a failure it takes no more records, and can be closed */
    struct retention retention;
    struct definitions definitions;
    struct hitch_watch hitches;
    struct segment *current; /* NULL until the next event begins one */
    uint64_t covered_ns;     /* by slices and gaps */
    uint32_t asked_in_numbering;

    /* Records in a row that go to one stream are written together. */
    struct page_stream *pending_stream;
    size_t pending_size;
    uint8_t pending[2 * CAPTURE_MAX_ENCODED_SIZE];
};

/* `records` are the capture's first, and go into page 0. The keeper must stay where it is. */
void keeper_init(struct keeper *keeper, const struct keeper_options *options,
                 const uint8_t *records, size_t size);

void keeper_add(struct keeper *keeper, const struct record *record, bool is_paused);

/* Makes all that was added visible to readers, and safe from a kill. */
void keeper_commit(struct keeper *keeper);

/* Ends the file with up to PAGE_WRITER_END_ROOM bytes of records, and frees all. */
void keeper_close(struct keeper *keeper, const uint8_t *records, size_t size);

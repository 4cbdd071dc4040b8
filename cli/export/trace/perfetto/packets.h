/*
 * The packets of a Perfetto trace, which are compressed as they gather. Each belongs to a sequence,
 * whose packets share defaults, interned strings and a clock that counts from one to the next.
 */
#pragma once

#include <stdio.h>

#include "cli/export/trace/perfetto/protobuf.h"

/* Start from all zero, with `out` set. */
struct packets {
    FILE *out;
    byte_array bytes; /* a packet's fields go here */
    size_t open;      /* where the packet in progress starts */
    byte_array compressed;
    uint32_t sequence_count;
};

/* All zero has not started. */
struct sequence {
    uint32_t id;
    uint32_t unit_ns;
    uint64_t time_ns; /* of its clock */
};

/* Begins a sequence's first packet, and in that its defaults. Returns their start. */
size_t packets_begin_sequence(struct packets *packets, struct sequence *sequence, uint32_t unit_ns);

/* These begin a packet: one that stands alone, one of a sequence, and one with a time. */
void packets_begin(struct packets *packets);
void packets_begin_in(struct packets *packets, const struct sequence *sequence);
void packets_begin_at(struct packets *packets, struct sequence *sequence, uint64_t time_ns);
void packets_end(struct packets *packets);

/* Appends an entry of InternedData, which gives a text its number in the table `field`. */
void put_interned_text(byte_array *bytes, uint32_t field, uint32_t iid, const char *text);

/* Writes what is left. */
void packets_finish(struct packets *packets);

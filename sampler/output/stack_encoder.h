/*
 * Writes samples to the capture, defining each module, function, location and call once. Its tables
 * are bounded: when they are full it starts again. For the scribe.
 */
#pragma once

#include "common/stacks/stack_decoder.h"
#include "sampler/output/sample_queue.h"
#include "sampler/symbols/symbolizer.h"

struct stack_writer {
    const struct sampler_host *host;
    struct namer namer;
    struct stack_decoder *mirror;                                /* gets every definition too */
    void (*observe)(void *context, const struct sample *sample); /* once the mirror can decode it */
    void *context;

    struct map threads, modules, functions, locations, calls;
    bool lacks_definition; /* the capture did not take one */
    uint64_t lost;

    struct locations_record new_locations;
    struct calls_record new_calls;
    struct samples_record samples;
};

/* Start from all zero, with the members up to `context` set. */
void stack_writer_finish(struct stack_writer *writer);

/* Fills in a sample's thread, stack and stage. False when out of memory. */
bool stack_writer_describe(struct stack_writer *writer, const struct raw_sample *raw,
                           const struct frame *frames, struct sample *sample);

/* Takes a sample that was described since the last restart. */
void stack_writer_add(struct stack_writer *writer, const struct sample *sample);

void stack_writer_flush(struct stack_writer *writer);

/* Flushes, and forgets all definitions. */
void stack_writer_restart(struct stack_writer *writer);

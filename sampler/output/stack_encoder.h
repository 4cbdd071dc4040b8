/*
 * Sends samples to the capture, defining each module, function, location and call once. Its tables
 * are bounded: when they are full it starts again.
 */
#pragma once

#include "common/stacks/stack_decoder.h"
#include "sampler/output/sample_queue.h"
#include "sampler/symbols/generated_names.h"
#include "sampler/symbols/symbolizer.h"

struct stack_encoder {
    const struct sampler_host *host;
    struct symbolizer *symbolizer;                               /* its own */
    struct stack_decoder *mirror;                                /* gets every definition too */
    void (*observe)(void *context, const struct sample *sample); /* once the mirror can decode it */
    void *context;

    struct generated_names generated;
    struct map threads, modules, functions, locations, calls;
    bool lacks_definition; /* the capture did not take one */
    uint64_t lost;

    struct locations_record new_locations;
    struct calls_record new_calls;
    struct samples_record samples;
};

/* Start from all zero, with the members up to `context` set. */
void stack_encoder_finish(struct stack_encoder *encoder);

/* Fills in a sample's thread, stack and stage. False when out of memory. */
bool stack_encoder_describe(struct stack_encoder *encoder, const struct raw_sample *raw,
                            const struct stack_frame *frames, struct sample *sample);

/* Takes a sample that was described since the last restart. */
void stack_encoder_add(struct stack_encoder *encoder, const struct sample *sample);

void stack_encoder_flush(struct stack_encoder *encoder);

/* Flushes, and forgets all definitions. */
void stack_encoder_restart(struct stack_encoder *encoder);

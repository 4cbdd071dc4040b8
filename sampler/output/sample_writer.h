/*
 * The thread that does what may be slow, so that the collector's rings never wait for it: it names
 * stack frames, writes the records, logs stalls and applies stage rules.
 */
#pragma once

#include "common/stacks/kernel_placer.h"
#include "sampler/output/frame_starts.h"
#include "sampler/output/sample_out.h"
#include "sampler/output/stack_encoder.h"
#include "sampler/output/stall_log.h"

struct sample_writer {
    const struct sampler_host *host;
    struct sample_queue *queue;
    const struct stage_rules *rules;
    struct frame_starts frames;
    struct stack_encoder encoder;

    /* Holds every sample for SAMPLE_OUT; else only those that the log needs, and may be emptied. */
    struct call_tree tree;
    struct stack_decoder decoder;
    struct kernel_placer kernel_placer;
    struct stall_log stall_log;
    struct sample_out sample_out;

    uint64_t window_end_ns;
    uint64_t next_file_ns;
    uint64_t forgot_ns;
};

bool sample_writer_init(struct sample_writer *writer, const struct sampler_host *host,
                        struct sample_queue *queue, const struct stage_rules *rules);

/* Takes all that is queued. False if it is out of memory and cannot go on. */
bool sample_writer_round(struct sample_writer *writer, bool is_last);

/* How long to wait for the next round. */
uint64_t sample_writer_rest_ns(const struct sample_writer *writer);

void sample_writer_finish(struct sample_writer *writer);

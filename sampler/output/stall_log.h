/* Logs one line for each hitch that stalled, and for a hang. All zero is empty. */
#pragma once

#include "sampler/output/frame_starts.h"
#include "sampler/output/stall_thread.h"

struct stall_log {
    struct map us_by_stack; /* of the frames from `next_frame` on */
    struct map lock_owners; /* by frame and waiting thread */
    uint64_t next_frame;    /* earlier ones have had their line */
};

void stall_log_add(struct stall_log *log, uint32_t node, const struct sample *sample);
void stall_log_add_lock(struct stall_log *log, uint64_t frame, os_thread_id waiter,
                        os_thread_id owner);

struct stall_source {
    const struct call_tree *tree;
    const struct frame_starts *frames;
    const struct sampler_host *host;
    uint64_t now_ns;
};

/* Logs the frames that can be judged by now. */
void stall_log_advance(struct stall_log *log, const struct stall_source *source);

/* Logs all that it holds, and then refers to no node. The time that an exit takes is no stall. */
void stall_log_flush(struct stall_log *log, const struct stall_source *source, bool is_exit);
void stall_log_finish(struct stall_log *log);

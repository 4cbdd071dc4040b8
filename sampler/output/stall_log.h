/* Logs what each thread did during the stalls of a window. All zero is empty. */
#pragma once

#include "common/stacks/call_tree.h"
#include "sampler/interface.h"

struct stall_log {
    struct map running_us_by_node, blocked_us_by_node;
    uint64_t first_frame; /* of its samples, or 0 */
};

void stall_log_add(struct stall_log *log, uint32_t node, const struct sample *sample);
void stall_log_discard(struct stall_log *log);

/* Logs what was added since the last call, and forgets it. */
void stall_log_end_window(struct stall_log *log, const struct call_tree *tree,
                          const struct sampler_host *host);

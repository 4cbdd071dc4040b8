/*
 * With --flight the frequent calls have no wrapper, so the recorder counts their time as `app`.
 * A sampled stack still shows that the thread was in the driver. All zero is empty.
 */
#pragma once

#include "common/stacks/call_tree.h"
#include "common/util/string_set.h"

/* Where draws are unwrapped, samples and paths have all such calls in this stage. */
#define STAGE_UNWRAPPED STAGE_DRAW
#define UNWRAPPED_NAME "unwrapped calls"

struct unwrapped_calls {
    ARRAY(bool) in_driver_by_node, is_driver_by_module;
    struct string_set drivers; /* the files that the capture names, beside those that are known */
};

/* Whether a stack that no wrapper claims is in a call of the API all the same. */
bool unwrapped_calls_hold(struct unwrapped_calls *calls, const struct call_tree *tree,
                          uint32_t node);
void unwrapped_calls_finish(struct unwrapped_calls *calls);

/* Which sampled threads get a root of their own in the call tree. Brief ones share one. */
#pragma once

#include "analysis/model/brief_threads.h"
#include "common/stacks/call_tree.h"

#define SHARED_THREAD UINT32_MAX /* in the tree, in place of the ids of brief threads */

/* False if the record is unsound. */
bool sample_roots_define(struct call_tree *tree, struct brief_threads *threads,
                         const struct sampled_thread_record *record);

/* Gives the sample the thread of the root that it counts under, and adds that root if it is new. */
void sample_roots_choose(struct call_tree *tree, struct brief_threads *threads,
                         struct sample *sample);

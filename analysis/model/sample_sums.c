#include "analysis/model/sample_sums.h"

#include <stdlib.h>

#include "common/util/checked_alloc.h"

void sample_sums_init(struct sample_sums *sums, const struct call_tree *tree)
{
    sums->threads = CHECK_ALLOC(calloc(tree->threads.count, sizeof *sums->threads));
    sums->modules = CHECK_ALLOC(calloc(tree->modules.count, sizeof *sums->modules));
    ARRAY_FOR_EACH (node, &tree->nodes) {
        sampled_time_add(&sums->threads[node->thread], node->all);
        sampled_time_add(&sums->modules[tree->functions.items[node->function].module], node->all);
    }
}

void sample_sums_finish(struct sample_sums *sums)
{
    free(sums->threads);
    free(sums->modules);
}

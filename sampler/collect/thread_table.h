/* Keeps track of the program's threads, and decides which are sampled. For the collector. */
#pragma once

#include "common/util/string_set.h"
#include "sampler/collect/sampled_thread.h"

/* All zero is empty. */
struct census {
    ARRAY(struct target) targets;
    struct map indices_by_tid;
    uint32_t last_id;
    uint32_t count; /* of those taken so far */
    uint64_t taken_ns;
    uint64_t reported_ns;
    struct string_set names; /* the first few that were seen, for when none matches */
};

/* Looks for threads that are new, renamed, busy or gone, if it is time for that. */
void census_update(struct census *census, struct sampling *sampling);

/* Tells the user of selectors that have matched no thread. */
void census_report_unmatched(const struct census *census, const struct sampling *sampling,
                             bool is_final);

void census_finish(struct census *census, struct sampling *sampling);

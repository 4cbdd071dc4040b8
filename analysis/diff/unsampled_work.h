/* The work per frame of threads without samples, whose running time comes about once a second. */
#pragma once

#include "analysis/diff/estimate.h"
#include "common/capture/records_sample.h"
#include "common/util/map.h"

struct running_report {
    uint64_t end_ns, running_ns; /* since the one before, or in about a second */
};

struct reported_thread {
    uint32_t tid;
    char *name;
    ARRAY(struct running_report) reports;
};

/* All zero is empty. */
struct unsampled_work {
    ARRAY(struct reported_thread) threads;
    struct map threads_by_tid;
};

/* Takes any record. */
void unsampled_work_add(struct unsampled_work *work, const struct record *record);
void unsampled_work_finish(struct unsampled_work *work);

/* Also gives the thread's running time in each batch, start-up and pauses cut off by proportion. */
struct estimate unsampled_work_estimate(const struct reported_thread *thread,
                                        const struct batches *batches, struct batch_sums *running);

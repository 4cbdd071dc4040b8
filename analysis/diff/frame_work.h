/* The work of the median frame on each thread and on the GPU, which pacing does not hide. */
#pragma once

#include "analysis/diff/run_threads.h"

struct estimate frame_work_of_gpu(const struct profile *profile, const struct batches *batches);

/*
 * The running time of each of `threads`, outside the API's waits and presents. It is NAN where it
 * was not measured. The caller frees the array.
 */
struct estimate *frame_work_of_threads(const struct profile *profile, const struct run_sums *sums,
                                       const struct unsampled_work *unsampled,
                                       const struct run_threads *threads);

/*
 * Compares the capture of a scene (probe/scenes.h) with what the scene measured itself. A figure is
 * wrong only where a busy machine cannot explain it. Each function adds rows.
 */
#pragma once

#include "cli/doctor/probe_run.h"
#include "cli/doctor/verify/results.h"

/* Whether the scene's thread had a core when it wanted one. */
bool scene_was_calm(const struct probe_run *run);

/* For the scene `passes`. */
void compare_counts(struct results *results, const struct probe_run *run);
void compare_pixels(struct results *results, const struct probe_run *run,
                    const struct probe_run *plain);
void compare_pass_times(struct results *results, const struct probe_run *run);

/* One row of the last, for drawprof's `spans` of the pass. */
void compare_pass_time(struct results *results, const struct probe_run *run, const char *label,
                       struct spread spans);

/* For the scene `gpu`. */
void compare_gpu_busy(struct results *results, const struct probe_run *run);

/* For the scene `cpu`. */
void compare_program_time(struct results *results, const struct probe_run *run);
void compare_overhead(struct results *results, const struct probe_run *run,
                      const struct probe_run *plain);

/* For `gpu`, `cpu` and `paced`. */
void compare_verdict(struct results *results, const struct probe_run *run, const char *check,
                     enum bound planted);

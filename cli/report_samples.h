/* The report's part about stack samples. */
#pragma once

#include "analysis/profile.h"
#include "cli/json.h"
#include "cli/printer.h"

/* Both print nothing if the sampler was off. */
void report_text_samples(const struct profile *profile, struct printer *printer);
void report_text_leaves(const struct profile *profile, size_t count, struct printer *printer);

/* Adds `samples`, `functions` and `modules`. */
void report_json_add_samples(json_t *report, const struct profile *profile);
json_t *report_json_leaves(const struct profile *profile, size_t count);

/* Moves the time that stage rules claim out of `app`, in a thread's stages. NULL: no window. */
void report_json_add_rule_stages(json_t *stages, const struct profile *profile,
                                 const struct thread_sum *sum, const struct window *window);

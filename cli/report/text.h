/* The report for a terminal: 60 lines by default, most important first. */
#pragma once

#include "cli/report/function_view.h"
#include "cli/tables/period.h"
#include "cli/ui/printer.h"

enum {
    DRAWS_SHOWN = 3 /* of the costliest */
};

void report_text(const struct profile *profile, struct printer *printer);

/* A row for each second. */
void report_text_seconds(const struct profile *profile, struct printer *printer);

/* One frame in full. */
void report_text_frame(const struct profile *profile, const struct frame_comparison *comparison,
                       struct printer *printer);

/* The `count` addresses that were sampled most. Nothing if the sampler was off. */
void report_text_leaves(const struct profile *profile, size_t count, struct printer *printer);

void report_text_function(struct function_view *view, struct printer *printer);

/* Short, unless the printer shows everything. It may lie in `buffer`. */
const char *report_text_function_name(const struct tree_function *function,
                                      const struct printer *printer,
                                      char buffer[FUNCTION_NAME_SIZE]);

/* Its parts. */
void report_text_marks(const struct profile *profile, struct printer *printer);
void report_text_freeze(const struct profile *profile, struct printer *printer);
void report_text_verdict(const struct profile *profile, struct printer *printer);
void report_text_hitches(const struct profile *profile, struct printer *printer);
void report_text_pauses(const struct profile *profile, struct printer *printer);
void report_text_draws(const struct profile *profile, struct printer *printer);
bool report_text_has_own_rules(const struct profile *profile);
void report_text_threads(const struct profile *profile, struct printer *printer);
void report_text_calls(const struct profile *profile, struct printer *printer);
void report_text_gpu(const struct profile *profile, struct printer *printer);
void report_text_gpu_detail(const struct profile *profile, struct printer *printer);
void report_text_counters(const struct period *period, struct printer *printer);
void report_text_sensors(const struct profile *profile, struct printer *printer);
void report_text_shaders(const struct profile *profile, struct printer *printer);
void report_text_zones(const struct profile *profile, struct printer *printer);
void report_text_samples(const struct profile *profile, struct printer *printer);

/* What a heading adds where the run is too short to leave start-up out. */
static inline const char *report_text_scope(const struct period *period)
{
    return period_includes_startup(period) ? "; start-up included" : "";
}

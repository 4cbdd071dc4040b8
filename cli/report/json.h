/* The document of `report --json`. Scripts rely on its names: add to them, and change none. */
#pragma once

#include "cli/report/function_view.h"
#include "cli/tables/period.h"
#include "cli/ui/json.h"

json_t *report_json(const struct profile *profile, bool with_windows);

/* Its parts. */
json_t *report_json_verdict(const struct verdict *verdict);
void report_json_put_answers(json_t *report, const struct profile *profile);
json_t *report_json_frame(const struct profile *profile, const struct frame_comparison *comparison);
json_t *report_json_slow_call(const struct cpu_profile *cpu, const struct slow_call_record *call);
json_t *report_json_gpu(const struct period *run);
json_t *report_json_shaders(const struct profile *profile);
json_t *report_json_pipeline_events(const struct gpu_detail *detail, struct event_range events,
                                    bool first_use);
json_t *report_json_sensors(const struct period *period);
json_t *report_json_leaves(const struct profile *profile, size_t count);
json_t *report_json_function(struct function_view *view);

/* Add `counters`, `hardware_counters` and `derived_counters`, as far as there are any. */
void report_json_put_counters(json_t *object, const struct period *period);
void report_json_put_pass_counters(json_t *object, const struct period *period, uint32_t label);

/* Adds `file` and `line`. */
void report_json_put_line(json_t *object, struct source_line at);

/* Adds `samples`, `functions` and `modules`. */
void report_json_add_samples(json_t *report, const struct profile *profile);

/* What the samples of one frame show, beside those of normal frames. Times are ms a frame. */
#pragma once

#include "analysis/model/thread_activity.h"
#include "analysis/outline/outline.h"

/* Time in the system's libraries or inside an API call counts for the function that called. */
struct frame_function {
    const char *name, *thread;
    const char *callee; /* in which most of that time went, or NULL if in the function itself */
    uint32_t tid;
    bool blocked;
    bool in_api; /* the callee is an API call */
    double ms, usual_ms;
    uint32_t node; /* its heaviest stack */
    uint64_t heaviest_us;
};

struct frame_rule_stage {
    const char *name;
    double ms, usual_ms;
};

/* All zero is empty. The strings are the call tree's. */
struct frame_samples {
    ARRAY(struct frame_function) functions;     /* those that grew most come first */
    ARRAY(struct frame_rule_stage) rule_stages; /* as in the rules */
    double compiler_growth_ms;                  /* in the shader compilers that drivers load */
    double generated_growth_ms;                 /* in generated code, such as software shaders */
    uint64_t steps;                             /* see resource_budget.h */
};

/* `usual` holds `usual_frames`, which may be 0. Only recent spans have samples: see
 * recent_samples.h. */
void frame_samples_init(struct frame_samples *samples, const struct recent_samples *recent,
                        struct time_span frame, struct time_span usual, size_t usual_frames);
void frame_samples_finish(struct frame_samples *samples);

static inline double frame_function_growth_ms(const struct frame_function *function)
{
    return function->ms - function->usual_ms;
}

/* What the samples of one frame show, beside those of normal frames. Times are ms a frame. */
#pragma once

#include "analysis/diagnosis/driver_modules.h"
#include "analysis/model/thread_activity.h"
#include "analysis/outline/outline.h"

/*
 * Time in the system's libraries or inside an API call counts for the function that called. A
 * driver's library counts as one function.
 */
struct frame_function {
    const char *name, *thread;
    const char *callee; /* in which most of that time went, or NULL if in the function itself */
    uint32_t tid;
    bool blocked;
    double ms, usual_ms;
    uint64_t heaviest_us; /* of its stacks */
};

struct frame_rule_stage {
    const char *name;
    double ms, usual_ms;
    double running_growth_ms;
};

/* All zero is empty. The strings are the call tree's. */
struct frame_samples {
    struct span_stacks own, usual; /* a stack may be listed more than once */
    size_t usual_frames;
    ARRAY(struct frame_function) functions;     /* once listed: those that grew most come first */
    ARRAY(struct frame_rule_stage) rule_stages; /* as in the rules */
    double compiler_growth_ms;                  /* in the shader compilers that drivers load */
    double generated_growth_ms;                 /* in generated code, such as software shaders */
    uint64_t steps;                             /* see resource_budget.h */
};

/* The spans hold `usual_frames` in all. Only recent ones have samples: see recent_samples.h. */
void frame_samples_init(struct frame_samples *samples, const struct recent_samples *recent,
                        struct time_span frame, const struct time_span *usual, size_t span_count,
                        size_t usual_frames);
void frame_samples_list_functions(struct frame_samples *samples, const struct call_tree *tree);
void frame_samples_finish(struct frame_samples *samples);

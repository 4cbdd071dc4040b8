/* What samples.c collects and sample_queries.c reads. Others use samples.h. */
#pragma once

#include "analysis/model/address_stacks.h"
#include "analysis/model/brief_threads.h"
#include "analysis/model/recent_samples.h"
#include "analysis/model/rule_times.h"
#include "analysis/model/sample_summary.h"
#include "analysis/model/stack_cache.h"
#include "analysis/model/step_stacks.h"
#include "analysis/model/unwrapped_calls.h"
#include "common/stacks/kernel_placer.h"

struct samples {
    uint64_t from_us, to_us;
    uint64_t first_frame_us; /* the start of the first frame that ends in that span, or its own */
    const struct gaps *gaps; /* or NULL */
    bool finds_unwrapped;
    struct unwrapped_calls unwrapped;
    bool has_own_rules;
    struct stage_rules captured_rules; /* or those of the chosen preset */
    const char *chosen_preset;
    struct call_tree tree;
    struct brief_threads brief;
    struct stack_decoder decoder;
    struct stack_cache cache;
    struct address_stacks address_stacks;
    struct step_stacks *step_stacks; /* or NULL */
    struct kernel_placer kernel_placer;
    uint32_t next_location, next_call; /* the numbers after those that were last defined */
    struct debug_symbols *debug_symbols;
    struct recent_samples recent;
    struct rule_times rule_times, blocked_times;
    ARRAY(uint32_t) drivers_tids;

    struct sampler_record sampler;
    struct sample_summary summary;
    uint64_t dropped;
    ARRAY(struct stack_quality) qualities; /* by thread */
    ARRAY(struct unsampled_thread) unsampled, busy_unsampled;
    struct map unsampled_by_tid;
};

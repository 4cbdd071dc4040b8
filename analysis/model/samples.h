/*
 * What the stack samples of a capture say. Records stream in, and every question may be asked at
 * any time between them, again and again. Only samples within its span count.
 */
#pragma once

#include "analysis/model/address_stacks.h"
#include "analysis/model/options.h"
#include "analysis/model/recent_samples.h"
#include "analysis/model/rule_times.h"
#include "analysis/model/sample_summary.h"
#include "analysis/model/step_stacks.h"
#include "analysis/outline/time_range.h"
#include "common/capture/reader.h"
#include "common/stacks/call_tree.h"
#include "common/symbols/generated/code_blocks.h"

struct samples;

struct hot_address {
    uint32_t module;
    uint64_t offset;
    uint32_t function; /* the innermost, which may be inlined */
    uint32_t depth;    /* of that inlining */
    uint64_t running_us;
    struct source_line at; /* in that function */
};

struct hot_addresses {
    ARRAY(struct hot_address) addresses;
};

/* It keeps pointers to the options' strings and rules. */
struct samples *samples_create(const struct profile_options *options);
void samples_set_span(struct samples *samples, struct time_span span);

/* Of the first frame that ends in the span. Its stages count whole. */
void samples_set_first_frame(struct samples *samples, uint64_t start_ns);
void samples_keep_addresses(struct samples *samples, struct time_span span);
void samples_keep_steps(struct samples *samples, struct step_stacks *stacks);
void samples_set_start(struct samples *samples, uint64_t start_unix_ns);

/* Sums over their ranges, which must outlive the samples and may grow, get exact edges. */
void samples_set_scopes(struct samples *samples, const struct scopes *scopes);

/* Samples are cut off at these, which must outlive them and may grow. */
void samples_set_gaps(struct samples *samples, const struct gaps *gaps);

/* From now on, a stack in `app` that is in the driver gets the stage STAGE_UNWRAPPED. */
void samples_find_unwrapped_calls(struct samples *samples);
bool samples_add_driver(struct samples *samples, const struct record *record);

/* Picks the program's preset, which holds unless the options or the capture have rules. */
void samples_set_program(struct samples *samples, const char *program);

/* Its name if it holds, or NULL. Figures that scripts read then leave `app` whole. */
const char *samples_chosen_preset(const struct samples *samples);

void samples_destroy(struct samples *samples);

/* It keeps the pointer. They must be there before the samples that they name. */
void samples_set_late_names(struct samples *samples, const struct code_blocks *late_names);

/* Takes any record of the sampler's kinds. False if it is malformed. */
bool samples_add(struct samples *samples, const struct record *record);

/* Counts the time in the kernel that is held back for the next stack of its thread. */
void samples_flush(struct samples *samples);

/* Time by thread and stack, for flame graphs, function_times.h and tree_text.h. */
const struct call_tree *samples_tree(const struct samples *samples);

/* It holds until the next record. */
struct sample_summary samples_summary(struct samples *samples);

/* `thread` is an index in the tree. */
struct stack_quality samples_stack_quality(const struct samples *samples, uint32_t thread);

/* Those with the most running time, hottest first. The caller finishes the array. */
struct hot_addresses samples_hottest_addresses(const struct samples *samples, size_t limit);

/* For the lines of a function. The stacks are empty without samples_keep_addresses. */
const struct address_stacks *samples_address_stacks(const struct samples *samples);
const struct stack_decoder *samples_decoder(const struct samples *samples);
struct debug_symbols *samples_debug_symbols(const struct samples *samples);

/* `module` is an index in the tree. */
struct module_address samples_module_address(const struct samples *samples, uint32_t module,
                                             uint64_t offset);

/* Whether the options name a debug folder that was searched in vain. */
bool samples_ignored_debug_dir(const struct samples *samples);

/* As debug_symbols_problem, for a module of the tree. */
const char *samples_debug_problem(const struct samples *samples, uint32_t module);

/* The threads that drivers started, as far as stacks show it. False past the last. */
bool samples_drivers_thread(const struct samples *samples, size_t index, uint32_t *tid);

/* Where a thread that calls the API was seen blocked, outside `wait` and `present`. */
struct sampled_blocks {
    uint64_t app_ns;
    uint64_t calls_ns;
};

/* Here and below, edges other than those are good to a tenth of a second. */
struct sampled_blocks samples_blocks(const struct samples *samples, uint32_t tid,
                                     const struct time_range *range);

struct rule_stage_time {
    const char *name;
    uint64_t ns;
    uint64_t running_ns; /* a part of that */
};

enum {
    MAX_CLAIMS = STAGE_RULES_MAX_STAGES + 1
};

/* The parts of a thread's `app` time that stage rules claim, and the one in unwrapped calls. */
struct rule_claims {
    struct rule_stage_time items[MAX_CLAIMS]; /* longest first */
    size_t count;
    uint64_t rest_running_ns; /* sampled in `app`, and claimed by none */
};

/* They are scaled down if together they exceed `app_ns`. */
struct rule_claims samples_rule_claims(const struct samples *samples, uint32_t tid,
                                       const struct time_range *range, uint64_t app_ns);

/* Claim 0 is what no rule claims, and MAX_CLAIMS the unwrapped calls. */
static inline uint32_t rule_part(uint32_t claim, bool blocked)
{
    return 2 * claim + blocked;
}

enum blocked_in {
    BLOCKED_IN_APP,
    BLOCKED_IN_CALLS,
};

/* What those sums are made of. The stages are values of rule_part, and of enum blocked_in. */
const struct rule_times *samples_rule_times(const struct samples *samples);
const struct rule_times *samples_blocked_times(const struct samples *samples);
const char *samples_claim_name(const struct samples *samples, uint32_t claim);

/* For the stacks of chosen intervals, such as slow frames. */
const struct recent_samples *samples_recent(const struct samples *samples);

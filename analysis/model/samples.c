/* Collects the sampler's records. sample_queries.c answers from them. */
#include "analysis/model/samples.h"

#include <stdlib.h>

#include "analysis/model/sample_roots.h"
#include "analysis/model/samples_state.h"
#include "analysis/model/system_names.h"
#include "common/capture/records_code.h"
#include "common/capture/records_run.h"
#include "common/stacks/stage_presets.h"
#include "common/symbols/debug_symbols.h"
#include "common/util/checked_alloc.h"

enum {
    MAX_NODES = 1500000,
    NEAR_US = 1000000, /* stacks this far outside the span still place the kernel's time in it */
};

static void count_held_sample(void *samples, uint32_t node, const struct sample *sample);

struct samples *samples_create(const struct profile_options *options)
{
    struct samples *samples = CHECK_ALLOC(calloc(1, sizeof *samples));
    samples->has_own_rules = options->stage_rules != NULL;
    samples->debug_symbols = CHECK_ALLOC(debug_symbols_create(options->debug_dir));
    debug_symbols_set_downloader(samples->debug_symbols, options->download);
    samples->decoder =
        (struct stack_decoder){&samples->tree, debug_symbols_find, samples->debug_symbols};
    samples->kernel_placer = (struct kernel_placer){&samples->tree, count_held_sample, samples};
    samples->recent.tree = &samples->tree;
    CHECK_ALLOC(call_tree_init(
        &samples->tree, options->stage_rules ? options->stage_rules : &samples->captured_rules,
        MAX_NODES));
    return samples;
}

void samples_set_span(struct samples *samples, struct time_span span)
{
    samples->from_us = samples->first_frame_us = span.start_ns / NS_PER_US;
    samples->to_us = span.end_ns / NS_PER_US;
}

void samples_set_first_frame(struct samples *samples, uint64_t start_ns)
{
    samples->first_frame_us = MIN(start_ns / NS_PER_US, samples->from_us);
}

void samples_keep_addresses(struct samples *samples, struct time_span span)
{
    samples->address_stacks.from_us = span.start_ns / NS_PER_US;
    samples->address_stacks.to_us = span.end_ns / NS_PER_US;
}

void samples_keep_steps(struct samples *samples, struct step_stacks *stacks)
{
    samples->step_stacks = stacks;
}

void samples_set_start(struct samples *samples, uint64_t start_unix_ns)
{
    debug_symbols_set_start(samples->debug_symbols, start_unix_ns);
}

void samples_set_late_names(struct samples *samples, const struct code_blocks *late_names)
{
    samples->decoder.late_names = late_names;
}

void samples_set_scopes(struct samples *samples, const struct scopes *scopes)
{
    samples->rule_times.scopes = samples->blocked_times.scopes = scopes;
}

void samples_set_gaps(struct samples *samples, const struct gaps *gaps)
{
    samples->gaps = gaps;
}

void samples_find_unwrapped_calls(struct samples *samples)
{
    samples->finds_unwrapped = true;
}

bool samples_add_driver(struct samples *samples, const struct record *record)
{
    struct note_record file;
    return record_decode(record, note_record_code, &file) &&
           CHECK_ALLOC(string_set_add(&samples->unwrapped.drivers, file.text));
}

/* Functions are matched as they are added, so rules that come later cannot count. */
static bool takes_rules(const struct samples *samples)
{
    return !samples->has_own_rules && samples->tree.functions.count == 1;
}

void samples_set_program(struct samples *samples, const char *program)
{
    char bytes[1];
    struct text problem = TEXT_IN(bytes);
    const char *preset = stage_preset_for_program(program);
    if (preset && takes_rules(samples) && samples->captured_rules.rules.count == 0 &&
        stage_rules_load(&samples->captured_rules, preset, &problem))
        samples->chosen_preset = preset;
}

const char *samples_chosen_preset(const struct samples *samples)
{
    return samples->chosen_preset;
}

void samples_destroy(struct samples *samples)
{
    unwrapped_calls_finish(&samples->unwrapped);
    brief_threads_finish(&samples->brief);
    ARRAY_FINISH(&samples->drivers_tids);
    rule_times_finish(&samples->blocked_times);
    ARRAY_FINISH(&samples->qualities);
    ARRAY_FINISH(&samples->unsampled);
    ARRAY_FINISH(&samples->busy_unsampled);
    map_finish(&samples->unsampled_by_tid);
    rule_times_finish(&samples->rule_times);
    recent_samples_finish(&samples->recent);
    debug_symbols_destroy(samples->debug_symbols);
    address_stacks_finish(&samples->address_stacks);
    kernel_placer_finish(&samples->kernel_placer);
    stack_cache_finish(&samples->cache);
    stack_decoder_finish(&samples->decoder);
    call_tree_finish(&samples->tree);
    stage_rules_finish(&samples->captured_rules);
    free(samples);
}

static bool is_in_range(const struct samples *samples, uint64_t time_ns)
{
    return time_ns / NS_PER_US >= samples->from_us && time_ns / NS_PER_US < samples->to_us;
}

/* Of a whole stack: whether its outermost function that is not the system's is a driver's. */
static bool begins_in_driver(const struct call_tree *tree, uint32_t node)
{
    uint32_t module = 0;
    for (; tree->nodes.items[node].parent; node = tree->nodes.items[node].parent) {
        const struct tree_function *function = call_tree_function_of(tree, node);
        module = function->is_system ? module : function->module;
    }
    return module && system_module_is_driver(tree->modules.items[module].name);
}

static void count_stack(struct samples *samples, struct decoded_stack stack,
                        const struct sample *sample)
{
    uint32_t thread = samples->tree.nodes.items[stack.node].thread, address = stack.address;
    struct stack_quality *quality = thread < samples->qualities.count
                                        ? &samples->qualities.items[thread]
                                        : ARRAY_AT(&samples->qualities, thread);
    if (quality) {
        uint64_t whole_stacks = quality->ends[0][STACK_END_ROOT] + quality->ends[1][STACK_END_ROOT];
        if (sample->end == STACK_END_ROOT && whole_stacks == 0 && sample->thread != SHARED_THREAD &&
            begins_in_driver(&samples->tree, stack.node))
            CHECK_ALLOC(
                ARRAY_PUSH(&samples->drivers_tids, samples->tree.threads.items[thread].tid));
        quality->ends[sample->state == SAMPLE_BLOCKED][sample->end]++;
        quality->guessed += sample->guessed;
    }
    if (address && sample->state != SAMPLE_BLOCKED && !sample->estimated)
        samples->decoder.addresses.items[address - 1].running_us += sample->weight_us;
}

static void clip(struct sample *sample, uint64_t from_us, uint64_t to_us)
{
    uint64_t start_us = MAX(subtract_or_zero(sample->time_us, sample->weight_us), from_us);
    sample->time_us = MIN(sample->time_us, to_us);
    sample->weight_us = (uint32_t)subtract_or_zero(sample->time_us, start_us);
}

static void clip_to_recorded_time(const struct gaps *gaps, struct sample *sample)
{
    uint64_t last_ns = subtract_or_zero(sample->time_us * NS_PER_US, 1);
    struct time_span part = gaps_recorded_part(gaps, last_ns);
    clip(sample, part.start_ns / NS_PER_US, part.end_ns / NS_PER_US);
}

static void count_in_span(struct samples *samples, struct decoded_stack stack,
                          const struct sample *sample, bool is_unwrapped)
{
    uint32_t index = stack.node;
    call_tree_add_time(&samples->tree, index, sample);
    struct sample staged = *sample;
    staged.stage = is_unwrapped ? STAGE_UNWRAPPED : sample->stage;
    recent_samples_add(&samples->recent, index, &staged);
    if (samples->address_stacks.to_us)
        address_stacks_add(&samples->address_stacks, &samples->decoder, index, sample);
    if (samples->step_stacks)
        step_stacks_add(samples->step_stacks, &samples->decoder, index, sample);
    samples->summary.counts[sample->state]++;
    samples->summary.us[sample->state] += sample->weight_us;
    samples->summary.stall_us += sample->stall ? sample->weight_us : 0;
    samples->summary.rules_matched |=
        sample->stage == STAGE_APP && samples->tree.nodes.items[index].rule_stage != 0;
    if (sample->leaf)
        count_stack(samples, stack, sample);
}

static void add_to_times(struct samples *samples, enum sum_kind kind, uint32_t tid, uint32_t stage,
                         const struct sample *sample)
{
    uint32_t series = rule_times_add(
        kind == SUM_RULE ? &samples->rule_times : &samples->blocked_times, tid, stage, sample);
    if (samples->step_stacks)
        step_sums_spread(samples->step_stacks->sums, kind, series,
                         (struct time_span){(sample->time_us - sample->weight_us) * NS_PER_US,
                                            sample->time_us * NS_PER_US},
                         sample->weight_us, CELL_ALL | CELL_STEADY | CELL_ORDINARY);
}

/* Stages are summed by frame, so they also take what lies before the span. */
static void count_sample(struct samples *samples, struct decoded_stack stack,
                         const struct sample *sample)
{
    bool is_unwrapped = samples->finds_unwrapped && sample->stage == STAGE_APP &&
                        unwrapped_calls_hold(&samples->unwrapped, &samples->tree, stack.node);
    struct sample in_span = *sample, in_frames = *sample;
    clip(&in_span, samples->from_us, samples->to_us);
    clip(&in_frames, samples->first_frame_us, samples->to_us);
    if (in_span.weight_us)
        count_in_span(samples, stack, &in_span, is_unwrapped);
    if (!in_frames.weight_us)
        return;

    const struct tree_node *node = &samples->tree.nodes.items[stack.node];
    const struct tree_thread *thread = &samples->tree.threads.items[node->thread];
    bool blocked = sample->state == SAMPLE_BLOCKED;
    if ((samples->tree.rules->rules.count || samples->finds_unwrapped) &&
        sample->stage == STAGE_APP) {
        uint32_t claim = is_unwrapped ? MAX_CLAIMS : node->rule_stage;
        if (claim || (thread->calls_api && !blocked))
            add_to_times(samples, SUM_RULE, thread->tid, rule_part(claim, blocked), &in_frames);
    }
    if (blocked && thread->calls_api && !stage_is_waiting(sample->stage))
        add_to_times(samples, SUM_BLOCK, thread->tid,
                     sample->stage == STAGE_APP ? BLOCKED_IN_APP : BLOCKED_IN_CALLS, &in_frames);
}

static void count_held_sample(void *samples, uint32_t node, const struct sample *sample)
{
    count_sample(samples, (struct decoded_stack){node}, sample);
}

void samples_flush(struct samples *samples)
{
    kernel_placer_release(&samples->kernel_placer, true);
}

static bool add_samples(struct samples *samples, struct samples_record *batch)
{
    struct decoded_stack stacks[SAMPLE_BATCH_SIZE];
    for (struct sample *sample = batch->samples; sample < batch->samples + batch->count; sample++) {
        if (samples->gaps && samples->gaps->all.count > 0)
            clip_to_recorded_time(samples->gaps, sample);
        clip(sample, subtract_or_zero(samples->first_frame_us, NEAR_US), samples->to_us + NEAR_US);
        sample_roots_choose(&samples->tree, &samples->brief, sample);
    }
    stack_cache_decode(&samples->cache, &samples->decoder, batch, stacks);

    bool sound = true;
    for (uint32_t i = 0; i < batch->count; i++) {
        const struct sample *sample = &batch->samples[i];
        if (!stacks[i].node) {
            sound &= sample->weight_us == 0 || samples->tree.overflowed;
            continue;
        }
        stacks[i].node = kernel_placer_add(&samples->kernel_placer, stacks[i].node, sample);
        if (stacks[i].node)
            count_sample(samples, stacks[i], sample);
    }
    kernel_placer_release(&samples->kernel_placer, false);
    return sound;
}

static bool add_unsampled(struct samples *samples, struct unsampled_thread_record *record)
{
    if (!is_in_range(samples, record->time_ns))
        return true;
    brief_threads_fold_report(record, &samples->unsampled_by_tid);
    const char *name = CHECK_ALLOC(call_tree_keep_string(&samples->tree, record->name));
    struct unsampled_thread *thread = FIND_OR_ADD(
        &samples->unsampled_by_tid, record->tid, &samples->unsampled, (struct unsampled_thread){0});
    *thread = (struct unsampled_thread){record->tid, name, record->reason,
                                        thread->running_ns + record->running_ns};
    return true;
}

static bool add_rule(struct samples *samples, const struct stage_rule_record *rule)
{
    const char *stage = CHECK_ALLOC(call_tree_keep_string(&samples->tree, rule->stage));
    if (!takes_rules(samples))
        return samples->has_own_rules;
    if (samples->chosen_preset)
        stage_rules_finish(&samples->captured_rules);
    samples->chosen_preset = NULL;
    return stage_rules_add(&samples->captured_rules, stage, rule->pattern);
}

static bool renumber(struct samples *samples, uint32_t *next_id, uint32_t first_id, uint32_t count)
{
    if (first_id < *next_id) {
        stack_cache_finish(&samples->cache);
        address_stacks_forget_numbers(&samples->address_stacks);
        if (samples->step_stacks)
            address_stacks_forget_numbers(&samples->step_stacks->addresses);
    }
    *next_id = first_id + count;
    return true;
}

bool samples_add(struct samples *samples, const struct record *record)
{
    struct stack_decoder *decoder = &samples->decoder;
    union {
        struct module_record module;
        struct function_record function;
        struct locations_record locations;
        struct calls_record calls;
        struct sampled_thread_record thread;
        struct samples_record batch;
        struct lost_samples_record lost;
        struct unsampled_thread_record unsampled;
        struct stage_rule_record rule;
        struct late_name_record late_name;
    } as;

    switch (record->kind) {
    case RECORD_SAMPLER:
        samples->summary.has_run = record_decode(record, sampler_record_code, &samples->sampler) &&
                                   samples->sampler.period_ns;
        return samples->summary.has_run;
    case RECORD_MODULE:
        return record_decode(record, module_record_code, &as) &&
               stack_decoder_add_module(decoder, &as.module);
    case RECORD_FUNCTION:
        return record_decode(record, function_record_code, &as) &&
               stack_decoder_add_function(decoder, &as.function);
    case RECORD_LOCATIONS:
        return record_decode(record, locations_record_code, &as) &&
               renumber(samples, &samples->next_location, as.locations.first_id,
                        as.locations.count) &&
               stack_decoder_add_locations(decoder, &as.locations);
    case RECORD_CALLS:
        return record_decode(record, calls_record_code, &as) &&
               renumber(samples, &samples->next_call, as.calls.first_id, as.calls.count) &&
               stack_decoder_add_calls(decoder, &as.calls);
    case RECORD_SAMPLED_THREAD:
        return record_decode(record, sampled_thread_record_code, &as) &&
               sample_roots_define(&samples->tree, &samples->brief, &as.thread);
    case RECORD_SAMPLES:
        return record_decode(record, samples_record_code, &as) && add_samples(samples, &as.batch);
    case RECORD_LOST_SAMPLES:
        if (!record_decode(record, lost_samples_record_code, &as))
            return false;
        samples->dropped += is_in_range(samples, as.lost.time_ns) ? as.lost.count : 0;
        return true;
    case RECORD_UNSAMPLED_THREAD:
        return record_decode(record, unsampled_thread_record_code, &as) &&
               add_unsampled(samples, &as.unsampled);
    case RECORD_STAGE_RULE:
        return record_decode(record, stage_rule_record_code, &as) && add_rule(samples, &as.rule);
    case RECORD_LATE_NAME:
        if (!record_decode(record, late_name_record_code, &as))
            return false;
        decoder->late_names_passed++;
        return true;
    default:
        return true;
    }
}

#include "analysis/diagnosis/frame_samples.h"

#include <string.h>

#include "common/stacks/tree_text.h"
#include "common/util/checked_alloc.h"

struct sample_adder {
    struct frame_samples *samples;
    const struct call_tree *tree;
    struct map functions_by_key;
    bool is_usual;
    double ms_per_us;
};

static void add_to_function(struct sample_adder *adder, const struct span_stack *stack,
                            bool blocked)
{
    uint32_t node = stack->node;
    uint64_t us = blocked ? stack->time.blocked_us : stack->time.running_us;
    const struct call_tree *tree = adder->tree;
    uint32_t caller = tree_text_wait_caller(tree, node);
    const struct tree_node *call = &tree->nodes.items[caller];
    const struct tree_thread *thread = &tree->threads.items[call->thread];
    /* Other threads idle through every slow frame. */
    if (blocked && !thread->calls_api)
        return;

    uint64_t key = (uint64_t)call->thread << 33 | (uint64_t)call->function << 1 | blocked;
    if (adder->is_usual && !map_find(&adder->functions_by_key, key))
        return;
    struct frame_function *function =
        FIND_OR_ADD(&adder->functions_by_key, key, &adder->samples->functions,
                    (struct frame_function){call_tree_function_of(tree, caller)->name, thread->name,
                                            NULL, thread->tid, blocked});
    if (adder->is_usual) {
        function->usual_ms += (double)us * adder->ms_per_us;
        return;
    }
    function->ms += (double)us * adder->ms_per_us;
    if (us > function->heaviest_us) {
        uint32_t entry = tree_text_wait_entry(tree, node);
        function->heaviest_us = us;
        function->node = node;
        function->callee = entry == caller ? NULL : call_tree_function_of(tree, entry)->name;
        function->in_api = call_tree_function_of(tree, entry)->is_hook || stack->stage != STAGE_APP;
    }
}

static void add_running(struct sample_adder *adder, uint32_t node, uint64_t us)
{
    const struct call_tree *tree = adder->tree;
    double growth_ms = (adder->is_usual ? -1 : 1) * (double)us * adder->ms_per_us;
    uint32_t module = call_tree_function_of(tree, node)->module;
    if (module && system_module_is_shader_compiler(tree->modules.items[module].name))
        adder->samples->compiler_growth_ms += growth_ms;
    else if (module && strcmp(tree->modules.items[module].path, JIT_MODULE_NAME) == 0)
        adder->samples->generated_growth_ms += growth_ms;
}

static void add_stack(struct sample_adder *adder, const struct span_stack *stack)
{
    if (stack->time.running_us) {
        add_running(adder, stack->node, stack->time.running_us);
        add_to_function(adder, stack, false);
    }
    if (stack->time.blocked_us)
        add_to_function(adder, stack, true);

    uint32_t rule = adder->tree->nodes.items[stack->node].rule_stage;
    if (rule && stack->stage == STAGE_APP) {
        struct frame_rule_stage *stage =
            CHECK_ALLOC(ARRAY_AT(&adder->samples->rule_stages, rule - 1));
        stage->name = string_set_get(&adder->tree->rules->stages, rule);
        double ms = (double)sampled_time_us(stack->time) * adder->ms_per_us;
        if (adder->is_usual)
            stage->usual_ms += ms;
        else
            stage->ms += ms;
    }
}

static void add_span(struct sample_adder *adder, const struct recent_samples *recent,
                     struct time_span time)
{
    struct span_stacks span = recent_samples_between(recent, time.start_ns, time.end_ns);
    ARRAY_FOR_EACH (stack, &span.stacks)
        add_stack(adder, stack);
    adder->samples->steps += span.steps + span.stacks.count * SAMPLE_MAX_DEPTH;
    ARRAY_FINISH(&span.stacks);
}

static int compare_growth(const void *a, const void *b)
{
    return COMPARE(frame_function_growth_ms(b), frame_function_growth_ms(a));
}

void frame_samples_init(struct frame_samples *samples, const struct recent_samples *recent,
                        struct time_span frame, struct time_span usual, size_t usual_frames)
{
    *samples = (struct frame_samples){0};
    struct sample_adder adder = {samples, recent->tree, .ms_per_us = 1e-3};
    add_span(&adder, recent, frame);
    if (usual_frames) {
        adder.is_usual = true;
        adder.ms_per_us /= (double)usual_frames;
        add_span(&adder, recent, usual);
    }
    map_finish(&adder.functions_by_key);

    ARRAY_SORT(&samples->functions, compare_growth);
}

void frame_samples_finish(struct frame_samples *samples)
{
    ARRAY_FINISH(&samples->functions);
    ARRAY_FINISH(&samples->rule_stages);
}

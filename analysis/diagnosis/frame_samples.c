#include "analysis/diagnosis/frame_samples.h"

#include <string.h>

#include "common/stacks/tree_text.h"
#include "common/util/checked_alloc.h"

struct sample_adder {
    struct frame_samples *samples;
    const struct call_tree *tree;
    struct map functions_by_key;
    struct driver_modules drivers;
    bool is_usual;
    double ms_per_us;
};

static void add_to_function(struct sample_adder *adder, const struct span_stack *stack,
                            bool blocked)
{
    uint32_t node = stack->node;
    uint64_t us = blocked ? stack->time.blocked_us : stack->time.running_us;
    const struct call_tree *tree = adder->tree;
    uint32_t caller = tree_text_wait_caller(tree, node), outline = call_tree_outline(tree, caller);
    const struct tree_node *call =
        &tree->nodes.items[call_tree_function_of(tree, outline)->is_system ? caller : outline];
    const struct tree_thread *thread = &tree->threads.items[call->thread];
    /* Other threads idle through every slow frame. */
    if (us == 0 || (blocked && !thread->calls_api))
        return;

    const struct tree_function *known = &tree->functions.items[call->function];
    bool is_library = driver_modules_has(&adder->drivers, tree, known->module);
    const char *name = is_library ? tree->modules.items[known->module].name : known->name;
    uint64_t key = (uint64_t)call->thread << 34 |
                   (uint64_t)(is_library ? known->module : call->function) << 2 | is_library << 1 |
                   blocked;
    if (adder->is_usual && !map_find(&adder->functions_by_key, key))
        return;
    struct frame_function *function =
        FIND_OR_ADD(&adder->functions_by_key, key, &adder->samples->functions,
                    (struct frame_function){name, thread->name, NULL, thread->tid, blocked});
    if (adder->is_usual) {
        function->usual_ms += (double)us * adder->ms_per_us;
        return;
    }
    function->ms += (double)us * adder->ms_per_us;
    if (us > function->heaviest_us && (blocked || !is_library)) {
        uint32_t entry = tree_text_wait_entry(tree, node);
        function->heaviest_us = us;
        function->callee = entry == caller ? NULL : call_tree_function_of(tree, entry)->name;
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
    if (stack->time.running_us)
        add_running(adder, stack->node, stack->time.running_us);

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
        stage->running_growth_ms +=
            (adder->is_usual ? -1 : 1) * (double)stack->time.running_us * adder->ms_per_us;
    }
}

static void add_to_functions(struct sample_adder *adder, const struct span_stack *stack)
{
    add_to_function(adder, stack, false);
    add_to_function(adder, stack, true);
}

static void add_all(struct sample_adder *adder,
                    void (*add)(struct sample_adder *, const struct span_stack *))
{
    adder->ms_per_us = 1e-3;
    ARRAY_FOR_EACH (stack, &adder->samples->own.stacks)
        add(adder, stack);
    adder->is_usual = true;
    adder->ms_per_us /= (double)MAX(adder->samples->usual_frames, 1);
    ARRAY_FOR_EACH (stack, &adder->samples->usual.stacks)
        add(adder, stack);
}

void frame_samples_init(struct frame_samples *samples, const struct recent_samples *recent,
                        struct time_span frame, const struct time_span *usual, size_t span_count,
                        size_t usual_frames)
{
    *samples = (struct frame_samples){recent_samples_between(recent, frame.start_ns, frame.end_ns),
                                      .usual_frames = usual_frames};
    for (size_t i = 0; i < span_count; i++) {
        struct span_stacks span =
            recent_samples_between(recent, usual[i].start_ns, usual[i].end_ns);
        ARRAY_FOR_EACH (stack, &span.stacks)
            CHECK_ALLOC(ARRAY_PUSH(&samples->usual.stacks, *stack));
        samples->steps += span.steps;
        ARRAY_FINISH(&span.stacks);
    }
    add_all(&(struct sample_adder){samples, recent->tree}, add_stack);
    samples->steps += samples->own.steps +
                      2 * LOOK_UP_STEPS * (samples->own.stacks.count + samples->usual.stacks.count);
}

static int compare_growth(const void *a, const void *b)
{
    const struct frame_function *first = a, *second = b;
    return COMPARE(second->ms - second->usual_ms, first->ms - first->usual_ms);
}

void frame_samples_list_functions(struct frame_samples *samples, const struct call_tree *tree)
{
    struct sample_adder adder = {samples, tree};
    add_all(&adder, add_to_functions);
    map_finish(&adder.functions_by_key);
    driver_modules_finish(&adder.drivers);
    ARRAY_SORT(&samples->functions, compare_growth);
    samples->steps += (samples->own.stacks.count + samples->usual.stacks.count) * SAMPLE_MAX_DEPTH;
}

void frame_samples_finish(struct frame_samples *samples)
{
    ARRAY_FINISH(&samples->own.stacks);
    ARRAY_FINISH(&samples->usual.stacks);
    ARRAY_FINISH(&samples->functions);
    ARRAY_FINISH(&samples->rule_stages);
}

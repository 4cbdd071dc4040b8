#include "analysis/diagnosis/frame_samples.h"

#include <string.h>

#include "common/stacks/tree_text.h"
#include "common/util/checked_alloc.h"

struct tally {
    struct frame_samples *samples;
    const struct call_tree *tree;
    struct map places, thread_places;
    bool is_usual;
    double ms_per_us;
};

static bool is_compiler(const char *module)
{
    static const char *const names[] = {"libLLVM", "libnvidia-glvkspirv", "libnvidia-gpucomp",
                                        "libnvidia-nvvm", "libamd_comgr"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strncmp(module, names[i], strlen(names[i])) == 0)
            return true;
    }
    return false;
}

static void add_to_function(struct tally *tally, const struct span_stack *stack, bool blocked)
{
    uint32_t node = stack->node;
    uint64_t us = blocked ? stack->time.blocked_us : stack->time.running_us;
    const struct call_tree *tree = tally->tree;
    uint32_t caller = tree_text_wait_caller(tree, node);
    const struct tree_node *blamed = &tree->nodes.items[caller];
    const struct tree_thread *thread = &tree->threads.items[blamed->thread];
    /* Other threads idle through every slow frame. */
    if (blocked && !thread->calls_api)
        return;

    uint64_t key = (uint64_t)blamed->thread << 33 | (uint64_t)blamed->function << 1 | blocked;
    if (tally->is_usual && !map_find(&tally->places, key))
        return;
    size_t place = INDEX_OF(&tally->places, key, &tally->samples->functions,
                            (struct frame_function){call_tree_function_of(tree, caller)->name,
                                                    thread->name, NULL, thread->tid, blocked});
    struct frame_function *function = &tally->samples->functions.items[place];
    *(tally->is_usual ? &function->usual_ms : &function->ms) += (double)us * tally->ms_per_us;
    if (!tally->is_usual && us > function->heaviest_us) {
        uint32_t entry = tree_text_wait_entry(tree, node);
        function->heaviest_us = us;
        function->callee = entry == caller ? NULL : call_tree_function_of(tree, entry)->name;
        function->in_api = call_tree_function_of(tree, entry)->is_hook || stack->stage != STAGE_APP;
        function->wait = blocked ? wait_kind_of(tree, node) : WAIT_UNKNOWN;
    }
}

static void add_running(struct tally *tally, uint32_t node, uint64_t us)
{
    const struct call_tree *tree = tally->tree;
    double growth_ms = (tally->is_usual ? -1 : 1) * (double)us * tally->ms_per_us;
    uint32_t index = tree->nodes.items[node].thread;
    const struct tree_thread *thread = &tree->threads.items[index];
    size_t place =
        INDEX_OF(&tally->thread_places, index, &tally->samples->threads,
                 (struct frame_thread_samples){thread->tid, thread->name, thread->calls_api});
    tally->samples->threads.items[place].running_growth_ms += growth_ms;

    uint32_t module = call_tree_function_of(tree, node)->module;
    if (module && is_compiler(tree->modules.items[module].name))
        tally->samples->compiler_growth_ms += growth_ms;
    else if (module && strcmp(tree->modules.items[module].path, JIT_MODULE_NAME) == 0)
        tally->samples->generated_growth_ms += growth_ms;
}

static void add_stack(struct tally *tally, const struct span_stack *stack)
{
    if (stack->time.running_us) {
        add_running(tally, stack->node, stack->time.running_us);
        add_to_function(tally, stack, false);
    }
    if (stack->time.blocked_us)
        add_to_function(tally, stack, true);

    uint32_t rule = tally->tree->nodes.items[stack->node].rule_stage;
    if (rule && stack->stage == STAGE_APP) {
        struct frame_rule_stage *stage =
            CHECK_ALLOC(ARRAY_AT(&tally->samples->rule_stages, rule - 1));
        stage->name = string_set_get(&tally->tree->rules->stages, rule);
        *(tally->is_usual ? &stage->usual_ms : &stage->ms) +=
            (double)sampled_time_us(stack->time) * tally->ms_per_us;
    }
}

static void add_span(struct tally *tally, const struct recent_samples *recent,
                     struct time_span time)
{
    struct span_stacks span = recent_samples_between(recent, time.start_ns, time.end_ns);
    ARRAY_FOR_EACH (stack, &span.stacks)
        add_stack(tally, stack);
    tally->samples->steps += span.steps + span.stacks.count * SAMPLE_MAX_DEPTH;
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
    struct tally tally = {samples, recent->tree, .ms_per_us = 1e-3};
    add_span(&tally, recent, frame);
    if (usual_frames) {
        tally.is_usual = true;
        tally.ms_per_us /= (double)usual_frames;
        add_span(&tally, recent, usual);
    }
    map_finish(&tally.places);
    map_finish(&tally.thread_places);

    ARRAY_SORT(&samples->functions, compare_growth);
    for (size_t i = samples->functions.count; i-- > 0;) {
        const struct frame_function *function = &samples->functions.items[i];
        if (function->blocked)
            *CHECK_ALLOC(map_insert(&samples->waits_by_tid, function->tid)) = function->wait;
    }
}

void frame_samples_finish(struct frame_samples *samples)
{
    ARRAY_FINISH(&samples->functions);
    ARRAY_FINISH(&samples->threads);
    ARRAY_FINISH(&samples->rule_stages);
    map_finish(&samples->waits_by_tid);
}

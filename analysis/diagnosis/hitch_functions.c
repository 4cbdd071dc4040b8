#include "analysis/diagnosis/hitch_functions.h"

#include "analysis/model/system_names.h"
#include "common/stacks/tree_text.h"
#include "common/util/checked_alloc.h"

#define LEAST_MS 1.0
#define WORTH_NAMING 0.1 /* of the growth of the cause */
#define LEAST_TRIGGER 0.02

struct search {
    const struct model *model;
    const struct frame_comparison *comparison;
    const struct hitch_cause *found;
    struct growth_tree *tree;
    struct hitch_functions functions;
    double least_ms;
};

static bool keep(struct search *search, struct grown_call call, double least_ms)
{
    struct hitch_functions *functions = &search->functions;
    if (!call.name || call.excess_ms < least_ms || functions->count == HITCH_FUNCTIONS)
        return false;
    functions->items[functions->count++] = call;
    return true;
}

static void search_thread(struct search *search, uint32_t tid, unsigned kinds)
{
    for (size_t i = 0; i < search->tree->roots.count; i++) {
        if (growth_tree_thread(search->tree, i)->tid == tid &&
            keep(search, growth_tree_take_largest(search->tree, i, kinds), search->least_ms))
            return;
    }
}

static unsigned kinds_of(const struct path_part *part)
{
    if (part->kind == PATH_APP || part->kind == PATH_PREEMPTED)
        return TIME_RUNNING;
    return part->stage == STAGE_APP ? TIME_BLOCKED : TIME_IN_API;
}

/* A driver's threads may be off the path, but it is there that it compiles. */
static void search_drivers(struct search *search)
{
    struct grown_call most = {0};
    for (size_t i = 0; i < search->tree->roots.count; i++) {
        const struct tree_thread *thread = growth_tree_thread(search->tree, i);
        if (thread->calls_api ||
            growth_tree_thread_ms(search->tree, i, TIME_RUNNING) < search->least_ms)
            continue;
        struct grown_call library = growth_tree_library(search->tree, i);
        bool compiles = search->found->cause == CAUSE_COMPILE && library.name &&
                        system_module_is_shader_compiler(library.name);
        bool is_awaited = thread_is_drivers(search->model->labels, thread->tid) &&
                          path_has_thread(&search->comparison->path, thread->tid);
        if ((compiles || is_awaited) && library.excess_ms > most.excess_ms)
            most = library;
    }
    keep(search, most, search->least_ms);
}

/* More work on the path. Every thread that waits for it is blocked longer, which says nothing. */
static bool search_rest(struct search *search)
{
    size_t most = 0;
    double most_ms = 0;
    for (size_t i = 0; i < search->tree->roots.count; i++) {
        const struct tree_thread *thread = growth_tree_thread(search->tree, i);
        double ms = growth_tree_thread_ms(search->tree, i, TIME_RUNNING);
        bool is_involved = path_has_thread(&search->comparison->path, thread->tid) ||
                           (thread->calls_api && !search->found->has_thread);
        search->tree->steps += search->comparison->path.parts.count;
        if (ms > most_ms && is_involved && !thread_is_drivers(search->model->labels, thread->tid)) {
            most = i;
            most_ms = ms;
        }
    }
    return most_ms >= search->least_ms &&
           keep(search, growth_tree_take_largest(search->tree, most, TIME_RUNNING),
                search->least_ms);
}

static void search_cause(struct search *search)
{
    const struct hitch_cause *found = search->found;
    const struct path_handover *wait = &found->waited_for;
    const struct path_part *part = &found->part;
    if (wait->waker && wait->wait == WAIT_LOCK) {
        search_thread(search, wait->waker_tid, TIME_ANY);
        search_thread(search, wait->tid, TIME_BLOCKED);
        return;
    }

    /* Drivers put such work off until it is needed, so the call that asked for it may be short. */
    if ((found->cause == CAUSE_COMPILE && part->stage != STAGE_COMPILE) ||
        (found->cause == CAUSE_UPLOAD && part->stage != STAGE_UPLOAD) ||
        (found->cause == CAUSE_READBACK && part->stage != STAGE_READBACK)) {
        double least_ms = fmax(LEAST_MS, LEAST_TRIGGER * part->ms);
        keep(search, growth_tree_take_new(search->tree, least_ms), least_ms);
    }
    bool is_drivers = !part->calls_api && part->stage != STAGE_APP;
    if (is_drivers) {
        search_thread(search, search->model->cpu->threads.items[found->thread].tid, TIME_IN_API);
        return;
    }
    search_thread(search, part->tid, kinds_of(part));
    if (!part->calls_api && wait->waker)
        search_thread(search, wait->tid, TIME_BLOCKED);
}

struct hitch_functions hitch_functions_find(const struct model *model,
                                            struct frame_comparison *comparison,
                                            const struct hitch_cause *found)
{
    /* Whatever ran or waited then was not at fault. */
    if (found->cause == CAUSE_STOPPED || found->cause == CAUSE_PREEMPTED ||
        comparison->samples.own.stacks.count == 0)
        return (struct hitch_functions){0};

    double grown_ms = found->has_thread ? found->part.ms : comparison->ms - comparison->usual_ms;
    struct search search = {model, comparison, found, &comparison->growth,
                            .least_ms = fmax(LEAST_MS, WORTH_NAMING * grown_ms)};
    if (found->has_thread)
        search_cause(&search);
    search_drivers(&search);
    while (search_rest(&search))
        continue;
    budget_take_steps(model->budget, search.tree->steps);
    return search.functions;
}

const struct grown_call *hitch_functions_of_thread(const struct hitch_functions *functions,
                                                   uint32_t tid)
{
    for (uint32_t i = 0; i < functions->count; i++) {
        if (functions->items[i].tid == tid)
            return &functions->items[i];
    }
    return NULL;
}

static int compare_nodes(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

call_nodes grown_call_way(const struct grown_call *call, const struct call_tree *tree)
{
    call_nodes way = {0};
    if (!call->node)
        return way;
    uint32_t caller = tree_text_wait_caller(tree, call->leaf);
    uint32_t entry = tree_text_wait_entry(tree, call->leaf);
    /* What is inlined says something only if no whole function lies below the first. */
    bool shows_inlined = call_tree_outline(tree, caller) <= call->node;
    for (uint32_t node = call->leaf; node > call->node; node = tree->nodes.items[node].parent) {
        const struct tree_function *function = call_tree_function_of(tree, node);
        bool is_shown = node > caller ? node == entry || function->kind == FUNCTION_MARKER
                                      : !function->is_system &&
                                            (shows_inlined || !tree->nodes.items[node].is_inlined);
        if (is_shown)
            CHECK_ALLOC(ARRAY_PUSH(&way, node));
    }
    CHECK_ALLOC(ARRAY_PUSH(&way, call->node));
    ARRAY_SORT(&way, compare_nodes);
    return way;
}

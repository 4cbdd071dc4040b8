#include "cli/top/callers_view.h"

#include "common/util/checked_alloc.h"

enum {
    FIGURE_WIDTH = 10
};

struct relative {
    uint32_t function; /* 0 for the chosen one's own time, or where a stack ends */
    double running_ms, blocked_ms;
};

struct relatives {
    ARRAY(struct relative) all;
    struct map by_function;
};

struct family {
    struct relative total;
    struct relatives callers, callees;
};

static void add_time(struct relative *relative, const struct period_stack *stack)
{
    relative->running_ms += stack->running_ms;
    relative->blocked_ms += stack->blocked_ms;
}

static void add_relative(struct relatives *relatives, uint32_t function,
                         const struct period_stack *stack)
{
    add_time(FIND_OR_ADD(&relatives->by_function, function, &relatives->all,
                         (struct relative){function}),
             stack);
}

/* It counts once: for the caller of its outermost call, and the callee of its innermost. */
static void add_stack(struct family *family, const struct call_tree *tree, uint32_t function,
                      const struct period_stack *stack)
{
    uint32_t outermost = 0, callee = 0;
    for (uint32_t node = stack->node; node; node = tree->nodes.items[node].parent) {
        if (tree->nodes.items[node].function == function)
            outermost = node;
        else if (!outermost)
            callee = tree->nodes.items[node].function;
    }
    if (!outermost)
        return;
    add_time(&family->total, stack);
    add_relative(&family->callers, tree->nodes.items[tree->nodes.items[outermost].parent].function,
                 stack);
    add_relative(&family->callees, callee, stack);
}

struct row_maker {
    const struct call_tree *tree;
    uint32_t thread;
    double seconds, total_ms;
};

static struct row row_of(const struct row_maker *maker, const struct relative *relative,
                         const char *unnamed)
{
    const struct tree_function *function = &maker->tree->functions.items[relative->function];
    double ms = relative->running_ms + relative->blocked_ms;
    bool has_module = relative->function && function->kind == FUNCTION_NAMED;
    return (struct row){
        relative->function ? function->name : unnamed,
        has_module ? maker->tree->modules.items[function->module].name : NULL,
        .figures = {ratio_of(ms, maker->seconds), ratio_of(relative->running_ms, maker->seconds),
                    ratio_of(relative->blocked_ms, maker->seconds)},
        .share = ratio_of(ms, maker->total_ms),
        .key = relative->function ? function_key(maker->thread, relative->function) : 0};
}

static struct section section_of(const char *title, const char *remark)
{
    return (struct section){title,        remark,    {"ms/s", "running", "blocked"},
                            FIGURE_WIDTH, STYLE_CPU, "No sample holds it in this time."};
}

static void add_section(const struct row_maker *maker, const char *title,
                        struct relatives *relatives, const char *unnamed, struct listing *listing)
{
    if (relatives->all.count > 0)
        listing_add_section(listing, section_of(title, NULL));
    ARRAY_FOR_EACH (relative, &relatives->all)
        listing_add_row(listing, row_of(maker, relative, unnamed));
    ARRAY_FINISH(&relatives->all);
    map_finish(&relatives->by_function);
}

void callers_view_fill(const struct tail_period *shown, const struct capture_tail *tail,
                       uint64_t key, struct listing *listing)
{
    const struct call_tree *tree = samples_tree(tail->profile.samples);
    uint32_t thread = (uint32_t)(key >> 32), function = (uint32_t)key;
    /* A second reading may not have come that far. */
    if (thread >= tree->threads.count || function >= tree->functions.count) {
        listing_add_section(listing, section_of("Function", NULL));
        return;
    }
    struct period_stacks stacks = tail_period_stacks(shown, tail);
    struct family family = {{function}};
    ARRAY_FOR_EACH (stack, &stacks.all) {
        if (tree->nodes.items[stack->node].thread == thread)
            add_stack(&family, tree, function, stack);
    }
    ARRAY_FINISH(&stacks.all);

    struct row_maker maker = {tree, thread, stacks.seconds,
                              family.total.running_ms + family.total.blocked_ms};
    listing_add_section(listing,
                        section_of(profile_sampled_thread_label(&tail->profile, thread),
                                   stacks.is_whole_capture ? "all of the run, with start-up"
                                                           : "with all that it calls"));
    struct row own = row_of(&maker, &family.total, "");
    own.key = 0;
    listing_add_row(listing, own);
    add_section(&maker, "Called from", &family.callers, "(the stack ends here)", listing);
    add_section(&maker, "Calls", &family.callees, "(its own code)", listing);
}

#include "analysis/diagnosis/growth_tree.h"

#include <math.h>

#include "common/stacks/tree_text.h"
#include "common/util/checked_alloc.h"

#define MUCH (1 / 3.0) /* of some growth */
#define AS_RARE 1.25   /* times the usual time at the end of a way */
#define RARE 0.25      /* of a thread's usual time */

/* Times include those of callees. */
struct growth_node {
    uint32_t call; /* in the call tree */
    uint32_t parent, first_child, next_sibling;
    uint32_t thread;  /* an index in `roots` */
    uint32_t module;  /* its own, or for the system's code that of its caller */
    uint32_t samples; /* running ones, in the frame */
    bool is_drivers;  /* it is an API call or a driver's code, or lies below one */
    bool is_programs;
    bool is_first; /* the program's outermost, which is as old as its thread */
    bool has_program_above, is_taken;
    double growth_ms[TIME_KIND_COUNT];
    uint64_t usual_us; /* over all usual frames */
};

typedef ARRAY(uint32_t) node_list;

static const struct tree_function *function_of(const struct growth_tree *tree, uint32_t node)
{
    return call_tree_function_of(tree->calls, tree->nodes.items[node].call);
}

static bool is_inlined(const struct growth_tree *tree, uint32_t node)
{
    return tree->calls->nodes.items[tree->nodes.items[node].call].is_inlined;
}

static uint32_t add_child(struct growth_tree *tree, uint32_t parent, uint32_t call)
{
    const struct tree_function *function = call_tree_function_of(tree->calls, call);
    struct growth_node *above = &tree->nodes.items[parent];
    struct growth_node node = {call, parent, .next_sibling = above->first_child};
    node.thread = parent ? above->thread : (uint32_t)tree->roots.count;
    node.module = function->is_system ? above->module : function->module;
    node.is_drivers = above->is_drivers || function->is_hook ||
                      driver_modules_has(&tree->drivers, tree->calls, function->module);
    node.is_programs = parent && !node.is_drivers && !function->is_system;
    node.is_first = node.is_programs && !above->has_program_above;
    /* An incomplete stack has lost its first. */
    node.has_program_above = above->has_program_above || node.is_programs ||
                             (parent && function->kind == FUNCTION_MARKER);

    uint32_t index = (uint32_t)tree->nodes.count;
    above->first_child = index;
    CHECK_ALLOC(ARRAY_PUSH(&tree->nodes, node));
    *CHECK_ALLOC(map_insert(&tree->nodes_by_call, call)) = index;
    if (!parent)
        CHECK_ALLOC(ARRAY_PUSH(&tree->roots, index));
    tree->steps += 4 * LOOK_UP_STEPS;
    return index;
}

/* `missing` is scratch space. */
static struct growth_node *find_or_add(struct growth_tree *tree, uint32_t call, node_list *missing)
{
    const uint64_t *known = NULL;
    for (; call && !(known = map_find(&tree->nodes_by_call, call));
         call = tree->calls->nodes.items[call].parent)
        CHECK_ALLOC(ARRAY_PUSH(missing, call));
    uint32_t index = known ? (uint32_t)*known : 0;
    while (missing->count)
        index = add_child(tree, index, missing->items[--missing->count]);
    tree->steps += LOOK_UP_STEPS;
    return &tree->nodes.items[index];
}

static void add_time(struct growth_node *node, const struct span_stack *stack, double ms_per_us)
{
    bool in_api = stack->stage != STAGE_APP || node->is_drivers;
    node->growth_ms[in_api] += ms_per_us * (double)stack->time.running_us;
    node->growth_ms[2 + in_api] += ms_per_us * (double)stack->time.blocked_us;
}

static void add_to_callers(struct growth_tree *tree)
{
    for (uint32_t i = (uint32_t)tree->nodes.count; --i > 0;) {
        const struct growth_node *node = &tree->nodes.items[i];
        struct growth_node *parent = &tree->nodes.items[node->parent];
        for (int kind = 0; kind < TIME_KIND_COUNT; kind++)
            parent->growth_ms[kind] += node->growth_ms[kind];
        parent->usual_us += node->usual_us;
        parent->samples += node->samples;
        if (node->usual_us && node->is_programs)
            *CHECK_ALLOC(map_insert(&tree->usual_us_by_function,
                                    tree->calls->nodes.items[node->call].function)) +=
                node->usual_us;
    }
}

void growth_tree_init(struct growth_tree *tree, const struct call_tree *calls,
                      const struct frame_samples *samples)
{
    *tree = (struct growth_tree){calls, .usual_frames = samples->usual_frames};
    CHECK_ALLOC(ARRAY_AT(&tree->nodes, 0));
    node_list missing = {0};
    ARRAY_FOR_EACH (stack, &samples->own.stacks) {
        struct growth_node *node = find_or_add(tree, stack->node, &missing);
        add_time(node, stack, 1e-3);
        node->samples += stack->running_samples;
    }
    ARRAY_FOR_EACH (stack, &samples->usual.stacks) {
        struct growth_node *node = find_or_add(tree, stack->node, &missing);
        add_time(node, stack, -1e-3 / (double)samples->usual_frames);
        node->usual_us += sampled_time_us(stack->time);
    }
    ARRAY_FINISH(&missing);
    add_to_callers(tree);
}

void growth_tree_finish(struct growth_tree *tree)
{
    ARRAY_FINISH(&tree->nodes);
    ARRAY_FINISH(&tree->roots);
    map_finish(&tree->nodes_by_call);
    map_finish(&tree->usual_us_by_function);
    driver_modules_finish(&tree->drivers);
}

static double growth_ms(const struct growth_tree *tree, uint32_t node, unsigned kinds)
{
    double ms = 0;
    for (int kind = 0; kind < TIME_KIND_COUNT; kind++)
        ms += kinds >> kind & 1 ? tree->nodes.items[node].growth_ms[kind] : 0;
    return ms;
}

static const struct tree_thread *thread_of(const struct growth_tree *tree, uint32_t node)
{
    const struct call_tree *calls = tree->calls;
    return &calls->threads.items[calls->nodes.items[tree->nodes.items[node].call].thread];
}

const struct tree_thread *growth_tree_thread(const struct growth_tree *tree, size_t thread)
{
    return thread_of(tree, tree->roots.items[thread]);
}

double growth_tree_thread_ms(const struct growth_tree *tree, size_t thread, unsigned kinds)
{
    return growth_ms(tree, tree->roots.items[thread], kinds);
}

void growth_tree_find_unusual(struct growth_tree *tree, double ms, double usual_ms, double *shares)
{
    for (uint32_t i = 1; i < tree->nodes.count && tree->usual_frames; i++) {
        const struct growth_node *node = &tree->nodes.items[i];
        double before_ms = (double)node->usual_us / 1000 / (double)tree->usual_frames;
        double gain = (growth_ms(tree, i, TIME_RUNNING) + before_ms) / ms - before_ms / usual_ms;
        shares[node->thread] = fmax(shares[node->thread], gain);
    }
    tree->steps += tree->nodes.count * LOOK_UP_STEPS;
}

/* Wherever it is called from. */
static uint64_t usual_us_of_function(const struct growth_tree *tree, uint32_t node)
{
    const uint64_t *us = map_find(&tree->usual_us_by_function,
                                  tree->calls->nodes.items[tree->nodes.items[node].call].function);
    return us ? *us : 0;
}

/* The callee that grew most, or 0. */
static uint32_t largest_child(struct growth_tree *tree, uint32_t node, unsigned kinds)
{
    uint32_t largest = 0;
    for (uint32_t child = tree->nodes.items[node].first_child; child;
         child = tree->nodes.items[child].next_sibling, tree->steps += TIME_KIND_COUNT) {
        /* Time without a stack, as before a thread was first sampled, leads to no function. */
        bool is_bare = !tree->nodes.items[node].parent && !tree->nodes.items[child].first_child &&
                       function_of(tree, child)->kind == FUNCTION_MARKER;
        if (!tree->nodes.items[child].is_taken && !is_bare &&
            growth_ms(tree, child, kinds) > (largest ? growth_ms(tree, largest, kinds) : 0))
            largest = child;
    }
    return largest;
}

/* From a node down, for as long as one callee holds much of its growth. The caller finishes it. */
static node_list way_down(struct growth_tree *tree, uint32_t node, unsigned kinds)
{
    node_list way = {0};
    double least_ms = MUCH * growth_ms(tree, node, kinds);
    do {
        CHECK_ALLOC(ARRAY_PUSH(&way, node));
        node = largest_child(tree, node, kinds);
    } while (node && growth_ms(tree, node, kinds) >= least_ms);
    return way;
}

struct module_growth {
    uint32_t module;
    double ms;
};

/* The module, other than `left_out`, in whose own code the running time below a node grew most. */
static struct module_growth find_library(struct growth_tree *tree, uint32_t top, uint32_t left_out)
{
    ARRAY(struct module_growth) modules = {0};
    struct map modules_by_index = {0};
    node_list pending = {0};
    CHECK_ALLOC(ARRAY_PUSH(&pending, top));
    while (pending.count) {
        uint32_t index = pending.items[--pending.count];
        const struct growth_node *node = &tree->nodes.items[index];
        double own_ms = growth_ms(tree, index, TIME_RUNNING);
        for (uint32_t child = node->first_child; child;
             child = tree->nodes.items[child].next_sibling) {
            if (tree->nodes.items[child].is_taken)
                continue;
            own_ms -= growth_ms(tree, child, TIME_RUNNING);
            CHECK_ALLOC(ARRAY_PUSH(&pending, child));
        }
        struct module_growth *module = FIND_OR_ADD(&modules_by_index, node->module, &modules,
                                                   (struct module_growth){node->module});
        module->ms += own_ms; // NOLINT(clang-analyzer-core.NullDereference): it was added
        tree->steps += 2 * LOOK_UP_STEPS;
    }

    struct module_growth most = {0};
    ARRAY_FOR_EACH (module, &modules) {
        if (module->module && module->module != left_out && module->ms > most.ms)
            most = *module;
    }
    ARRAY_FINISH(&pending);
    ARRAY_FINISH(&modules);
    map_finish(&modules_by_index);
    return most;
}

static void take_out(struct growth_tree *tree, uint32_t index)
{
    struct growth_node *taken = &tree->nodes.items[index];
    taken->is_taken = true;
    for (uint32_t above = taken->parent; above; above = tree->nodes.items[above].parent) {
        for (int kind = 0; kind < TIME_KIND_COUNT; kind++)
            tree->nodes.items[above].growth_ms[kind] -= taken->growth_ms[kind];
    }
}

/* Names the function `named` for the growth of `taken`, which is that or lies below it. */
static struct grown_call take(struct growth_tree *tree, uint32_t named, uint32_t taken,
                              uint32_t end, unsigned kinds)
{
    const struct call_tree *calls = tree->calls;
    const struct growth_node *node = &tree->nodes.items[named];
    const struct tree_thread *thread = thread_of(tree, named);
    struct grown_call call = {function_of(tree, named)->name,
                              NULL,
                              thread->name,
                              thread->tid,
                              node->call,
                              tree->nodes.items[end].call,
                              .is_new = node->usual_us == 0};
    kinds = call.is_new ? TIME_ANY : kinds;
    double ms = growth_ms(tree, taken, kinds);
    call.excess_ms = (float)ms;
    call.blocked = 2 * growth_ms(tree, taken, kinds & TIME_BLOCKED) > ms;
    call.in_api = 2 * growth_ms(tree, taken, kinds & TIME_IN_API) > ms;
    uint32_t entry = tree_text_wait_entry(calls, call.leaf);
    if (entry != tree_text_wait_caller(calls, call.leaf))
        call.callee = call_tree_function_of(calls, entry)->name;

    struct module_growth library = find_library(tree, taken, node->module);
    if (library.ms >= MUCH * ms) {
        call.library = calls->modules.items[library.module].name;
        call.library_ms = (float)fmin(library.ms, ms);
    }
    take_out(tree, taken);
    return call;
}

/*
 * How well a function names a way whose end has `usual_us`: 0 if usual frames spend more in it,
 * which is then beside the way. An inlined one may be a one-liner, and is if it is the last.
 */
static int fitness(const struct growth_tree *tree, uint32_t index, uint32_t last, uint64_t usual_us)
{
    const struct growth_node *node = &tree->nodes.items[index];
    uint64_t thread_us = tree->nodes.items[tree->roots.items[node->thread]].usual_us;
    double most_us = fmin(AS_RARE * (double)usual_us, RARE * (double)thread_us);
    if (!node->is_programs || node->is_first || (double)node->usual_us > most_us)
        return 0;
    bool is_shared = (double)usual_us_of_function(tree, index) > most_us;
    if (is_inlined(tree, index))
        return is_shared || index == last ? 0 : 2;
    return is_shared ? 1 : 3;
}

static uint32_t outline_of(const struct growth_tree *tree, uint32_t node)
{
    uint32_t outline = node;
    while (is_inlined(tree, outline))
        outline = tree->nodes.items[outline].parent;
    /* The program's lambda may be inlined into a function of the standard library. */
    return tree->nodes.items[outline].is_programs ? outline : node;
}

static struct grown_call take_from_way(struct growth_tree *tree, const node_list *way,
                                       unsigned kinds)
{
    size_t count = way->count;
    while (count && !tree->nodes.items[way->items[count - 1]].is_programs)
        count--;
    if (count == 0)
        return (struct grown_call){0};

    /* The program's part of the way ends with a call to the system, or else with a whole function.
     */
    uint32_t last = way->items[count - 1], end = way->items[way->count - 1];
    uint32_t outline = outline_of(tree, last), cut = outline;
    for (size_t i = way->count; i-- > count;)
        cut = is_inlined(tree, way->items[i]) ? cut : way->items[i];

    uint32_t named = 0;
    int best = 0;
    for (size_t i = 0; i < count; i++) {
        /* What is inlined into the last function has to be quite new. */
        uint32_t node = way->items[i];
        int fit = fitness(tree, node, last, node > cut ? 0 : tree->nodes.items[cut].usual_us);
        named = fit > best ? node : named;
        best = MAX(best, fit);
    }
    /* One late sample may stand for much time that was spent elsewhere. */
    const struct growth_node *found = &tree->nodes.items[named ? named : outline];
    if (found->usual_us && found->samples < 2 && !(kinds & TIME_BLOCKED))
        return (struct grown_call){0};
    return named ? take(tree, named, named, end, kinds)
                 : take(tree, outline, cut > last ? cut : end, end, kinds);
}

struct grown_call growth_tree_take_largest(struct growth_tree *tree, size_t thread, unsigned kinds)
{
    uint32_t first = largest_child(tree, tree->roots.items[thread], kinds);
    if (!first)
        return (struct grown_call){0};
    node_list way = way_down(tree, first, kinds);
    struct grown_call call = take_from_way(tree, &way, kinds);
    ARRAY_FINISH(&way);
    return call;
}

struct grown_call growth_tree_take_new(struct growth_tree *tree, double least_ms)
{
    const unsigned kinds = TIME_RUNNING | TIME_IN_API;
    uint32_t largest = 0;
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        const struct growth_node *node = &tree->nodes.items[i];
        /* One sample may be all that is ever seen of a short function that every frame calls. */
        bool is_certain = node->samples > 1 || growth_ms(tree, i, TIME_BLOCKED_IN_API) >= least_ms;
        if (node->usual_us == 0 && is_certain && thread_of(tree, i)->calls_api &&
            growth_ms(tree, i, kinds) > (largest ? growth_ms(tree, largest, kinds) : least_ms) &&
            fitness(tree, i, 0, 0) > 1 && !(is_inlined(tree, i) && !node->first_child))
            largest = i;
    }
    tree->steps += tree->nodes.count * LOOK_UP_STEPS;
    if (!largest)
        return (struct grown_call){0};
    node_list way = way_down(tree, largest, kinds);
    struct grown_call call = take_from_way(tree, &way, kinds);
    ARRAY_FINISH(&way);
    return call;
}

struct grown_call growth_tree_library(struct growth_tree *tree, size_t thread)
{
    struct module_growth library = find_library(tree, tree->roots.items[thread], 0);
    const struct tree_thread *known = growth_tree_thread(tree, thread);
    if (!library.module)
        return (struct grown_call){0};
    return (struct grown_call){tree->calls->modules.items[library.module].name, NULL, known->name,
                               known->tid, .excess_ms = (float)library.ms};
}

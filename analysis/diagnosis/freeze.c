#include "analysis/diagnosis/freeze.h"

#include "common/util/checked_alloc.h"

#define LOOKED_AT_NS (5 * NS_PER_S) /* of its end */
#define COMPARED_NS NS_PER_S        /* before it */
#define NEW_SHARE 0.3               /* of a thread's time, that a stack has gained */
#define NEW_RUNNING_SHARE 0.15

struct thread_stacks {
    uint32_t thread; /* an index in the tree */
    struct sampled_time time;
    uint64_t with_stack_us;
    struct span_stack heaviest;
    uint32_t node; /* as in stuck_thread */
};

/* The samples of a span, by thread and by stack. */
struct stack_times {
    ARRAY(struct thread_stacks) threads;
    struct map threads_by_index;
    struct map us_by_node; /* with its callees' */
};

static bool has_stack(const struct call_tree *tree, uint32_t node)
{
    uint32_t parent = tree->nodes.items[node].parent;
    return parent && (tree->nodes.items[parent].parent ||
                      call_tree_function_of(tree, node)->kind != FUNCTION_MARKER);
}

static void add_stack(struct stack_times *times, const struct model *model,
                      const struct span_stack *stack)
{
    const struct call_tree *tree = samples_tree(model->samples);
    uint32_t index = tree->nodes.items[stack->node].thread;
    struct thread_stacks *thread = FIND_OR_ADD(&times->threads_by_index, index, &times->threads,
                                               (struct thread_stacks){index});
    uint64_t us = sampled_time_us(stack->time);
    sampled_time_add(&thread->time, stack->time);
    if (!has_stack(tree, stack->node))
        return;
    thread->with_stack_us += us;
    if (us > sampled_time_us(thread->heaviest.time))
        thread->heaviest = *stack;
    for (uint32_t node = stack->node;
         tree->nodes.items[node].parent && budget_take_steps(model->budget, LOOK_UP_STEPS);
         node = tree->nodes.items[node].parent)
        *CHECK_ALLOC(map_insert(&times->us_by_node, node)) += us;
}

static struct thread_stacks *thread_of(const struct stack_times *times, uint32_t index)
{
    const uint64_t *found = map_find(&times->threads_by_index, index);
    return found ? &times->threads.items[*found - 1] : NULL;
}

static struct stack_times stack_times_between(const struct model *model, uint64_t start_ns,
                                              uint64_t end_ns)
{
    struct stack_times times = {0};
    struct span_stacks span =
        recent_samples_between(samples_recent(model->samples), start_ns, end_ns);
    budget_take_steps(model->budget, span.steps);
    ARRAY_FOR_EACH (stack, &span.stacks)
        add_stack(&times, model, stack);
    ARRAY_FINISH(&span.stacks);

    /* Nodes with over half of a thread's time lie on one path, and callees come later. */
    const struct call_tree *tree = samples_tree(model->samples);
    MAP_FOR_EACH (entry, &times.us_by_node) {
        struct thread_stacks *thread = thread_of(&times, tree->nodes.items[entry->key].thread);
        if (thread && 2 * entry->value > thread->with_stack_us)
            thread->node = MAX(thread->node, (uint32_t)entry->key);
    }
    return times;
}

static void stack_times_finish(struct stack_times *times)
{
    ARRAY_FINISH(&times->threads);
    map_finish(&times->threads_by_index);
    map_finish(&times->us_by_node);
}

static double share_of_node(const struct stack_times *times, uint32_t thread_index, uint32_t node)
{
    const struct thread_stacks *thread = thread_of(times, thread_index);
    const uint64_t *us = map_find(&times->us_by_node, node);
    return thread && us ? (double)*us / (double)thread->with_stack_us : 0;
}

static struct stuck_thread describe(const struct call_tree *tree,
                                    const struct thread_stacks *thread)
{
    const struct tree_thread *known = &tree->threads.items[thread->thread];
    struct stuck_thread stuck = {known->name, known->tid, thread->node, thread->heaviest.stage,
                                 thread->time.blocked_us > thread->time.running_us};
    /* A loop that keeps calling the API is not stuck in any one call. */
    if (2 * sampled_time_us(thread->heaviest.time) <= thread->with_stack_us && stuck.node) {
        bool is_in_call = false;
        for (uint32_t node = stuck.node; tree->nodes.items[node].parent;
             node = tree->nodes.items[node].parent)
            is_in_call |= call_tree_function_of(tree, node)->is_hook;
        stuck.stage = is_in_call ? stuck.stage : STAGE_APP;
    }
    if (stuck.blocked && thread->heaviest.node)
        stuck.wait = wait_kind_of(tree, thread->heaviest.node);
    return stuck;
}

/* How likely a thread is to hold up the others, and not just to wait for them. */
enum suspicion {
    SUSPICION_NONE,
    SUSPICION_WAITS_FOR_THREAD,
    SUSPICION_RESTS,
    SUSPICION_HOLDS_UP,
};

static enum suspicion suspicion_of(const struct stuck_thread *thread)
{
    if (!thread->name)
        return SUSPICION_NONE;
    if (!thread->blocked || thread->stage != STAGE_APP || thread->wait == WAIT_LOCK ||
        thread->wait == WAIT_FILE)
        return SUSPICION_HOLDS_UP;
    return thread->wait == WAIT_THREAD ? SUSPICION_WAITS_FOR_THREAD : SUSPICION_RESTS;
}

/* Of the threads that do not present, only those that do something new are looked at. */
static void find_in_samples(struct freeze *freeze, const struct model *model, uint32_t presenter)
{
    const struct call_tree *tree = samples_tree(model->samples);
    uint64_t start_ns = model->outline->tail.start_ns, end_ns = freeze->span.end_ns;
    struct stack_times now =
        stack_times_between(model, MAX(start_ns, subtract_or_zero(end_ns, LOOKED_AT_NS)), end_ns);
    struct stack_times before =
        stack_times_between(model, subtract_or_zero(start_ns, COMPARED_NS), start_ns);

    bool other_calls_api = false;
    ARRAY_FOR_EACH (thread, &now.threads) {
        struct stuck_thread found = describe(tree, thread);
        bool calls_api = tree->threads.items[thread->thread].calls_api;
        bool is_new = share_of_node(&now, thread->thread, found.node) >=
                      share_of_node(&before, thread->thread, found.node) + NEW_SHARE;
        /* Not one that ended as the freeze began. */
        bool is_there =
            10 * sampled_time_us(thread->time) * NS_PER_US >= MIN(end_ns - start_ns, LOOKED_AT_NS);
        if (found.tid == presenter && is_there) {
            freeze->stuck = found;
        } else if (is_new && is_there &&
                   (calls_api || suspicion_of(&found) > SUSPICION_WAITS_FOR_THREAD) &&
                   2 * suspicion_of(&found) + calls_api >
                       2 * suspicion_of(&freeze->other) + other_calls_api) {
            freeze->other = found;
            other_calls_api = calls_api;
        }
    }
    stack_times_finish(&now);
    stack_times_finish(&before);

    enum suspicion of_other = suspicion_of(&freeze->other);
    if (of_other > suspicion_of(&freeze->stuck) &&
        (other_calls_api || of_other == SUSPICION_HOLDS_UP)) {
        struct stuck_thread waiting = freeze->stuck;
        freeze->stuck = freeze->other;
        freeze->other = waiting;
    }
}

struct unsampled_search {
    ARRAY(double) shares; /* by thread: of the time, what it has gained in running */
    double share_per_ms;
};

static void add_unsampled(void *context, uint32_t thread, double running_ms)
{
    struct unsampled_search *search = context;
    *CHECK_ALLOC(ARRAY_AT(&search->shares, thread)) += search->share_per_ms * running_ms;
}

/* Of a thread without samples it is still known that it has begun to run. */
static struct stuck_thread find_unsampled(const struct model *model, struct time_span span)
{
    struct unsampled_search search = {0};
    uint64_t start_ns = MAX(span.start_ns, subtract_or_zero(span.end_ns, LOOKED_AT_NS));
    search.share_per_ms = 1 / ms_of(span.end_ns - start_ns);
    thread_activity_between(model->activity, model->budget, start_ns, span.end_ns, add_unsampled,
                            &search);
    search.share_per_ms = -1 / ms_of(COMPARED_NS);
    thread_activity_between(model->activity, model->budget,
                            subtract_or_zero(span.start_ns, COMPARED_NS), span.start_ns,
                            add_unsampled, &search);

    struct stuck_thread busiest = {0};
    double most = NEW_RUNNING_SHARE;
    for (size_t i = 0; i < search.shares.count; i++) {
        const struct activity_thread *thread = &model->activity->threads.items[i];
        if (search.shares.items[i] > most) {
            most = search.shares.items[i];
            busiest = (struct stuck_thread){thread->name, thread->tid};
        }
    }
    ARRAY_FINISH(&search.shares);
    return busiest;
}

/* Without samples, the windows that lie in the freeze still tell a thread's stage. */
static struct stuck_thread find_in_windows(const struct model *model, uint32_t presenter)
{
    const struct cpu_profile *cpu = model->cpu;
    double stage_ms[STAGE_COUNT] = {0}, wall_ms = 0, awake_ms = 0;
    for (size_t i = cpu->windows.count; i-- > 0;) {
        const struct window *window = &cpu->windows.items[i];
        if (window->start_ns < model->outline->tail.start_ns && i + 1 < cpu->windows.count)
            break;
        const struct thread_sum *sums = cpu->window_threads.items;
        for (size_t k = window->first_thread; k < window->first_thread + window->thread_count;
             k++) {
            if (sums[k].thread != presenter)
                continue;
            wall_ms += ms_of(sums[k].time.wall_ns);
            awake_ms += ms_of(sums[k].time.running_ns) + fmax(ms_of(sums[k].time.runnable_ns), 0);
            for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
                stage_ms[stage] += ms_of(sums[k].stages[stage].self_ns);
        }
    }
    if (wall_ms == 0 || isnan(awake_ms))
        return (struct stuck_thread){0};
    enum stage stage = longest_api_stage(stage_ms, true);
    return (struct stuck_thread){cpu->threads.items[presenter].name,
                                 cpu->threads.items[presenter].tid,
                                 .stage = 2 * stage_ms[stage] > wall_ms ? stage : STAGE_APP,
                                 .blocked = 2 * awake_ms < wall_ms};
}

static enum cause cause_of(const struct stuck_thread *thread)
{
    if (!thread->name)
        return CAUSE_UNKNOWN;
    switch (thread->stage) {
    case STAGE_APP:
        return thread->blocked ? CAUSE_BLOCKED : CAUSE_APP;
    case STAGE_PRESENT:
        return thread->blocked ? CAUSE_BLOCKED : CAUSE_DRIVER;
    case STAGE_COMPILE:
        return CAUSE_COMPILE;
    case STAGE_WAIT:
        return CAUSE_GPU;
    default:
        return CAUSE_DRIVER;
    }
}

struct freeze freeze_find(const struct model *model)
{
    struct time_span tail = model->outline->tail;
    struct freeze freeze = {{tail.start_ns, MIN(tail.end_ns, model->options->to_ns)}};
    uint64_t stopped_ns = run_info_stopped_ns(model->run, tail.start_ns, freeze.span.end_ns);
    if (2 * stopped_ns >= freeze.span.end_ns - tail.start_ns) {
        freeze.cause = CAUSE_STOPPED;
        return freeze;
    }

    uint32_t presenter = model->frames->all.items[model->frames->all.count - 1].presenter;
    find_in_samples(&freeze, model, model->cpu->threads.items[presenter].tid);
    if (!freeze.stuck.name)
        freeze.stuck = find_in_windows(model, presenter);
    if (!freeze.other.name && freeze.stuck.blocked)
        freeze.other = find_unsampled(model, freeze.span);
    freeze.cause = cause_of(&freeze.stuck);
    return freeze;
}

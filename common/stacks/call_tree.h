/*
 * Sampled time by thread and by stack of functions. Every index counts from 1, and 0 means none.
 * Things are only ever added, so an index or a string holds until call_tree_finish. A node comes
 * after its parent. Not thread-safe.
 */
#pragma once

#include "common/capture/records_sample.h"
#include "common/stacks/stage_rules.h"

#define KERNEL_NAME "[kernel]"
#define ESTIMATED_KERNEL_NAME "[kernel, estimated]"

struct sampled_time {
    uint64_t running_us;
    uint64_t blocked_us;
};

struct tree_module {
    const char *path;
    const char *name;
    const char *build_id;
};

enum function_kind {
    FUNCTION_NAMED,
    FUNCTION_UNNAMED, /* shown as module+offset */
    FUNCTION_MARKER,  /* not code, such as [kernel] */
};

struct tree_function {
    const char *name; /* demangled; valid UTF-8 as all strings here, but not safe for a terminal */
    uint32_t module;
    uint8_t kind;
    uint8_t rule_stage;
    bool is_hook;   /* drawprof's own, so what it calls is the driver */
    bool is_system; /* says nothing about why the program is there */
};

struct tree_thread {
    uint32_t tid;
    const char *name;
    bool calls_api;
    uint32_t root;
};

struct tree_node {
    uint32_t parent;   /* 0 for a thread's root */
    uint32_t function; /* likewise */
    uint32_t thread;
    bool is_inlined;
    uint8_t rule_stage;        /* of the innermost function that matches a rule */
    struct sampled_time all;   /* of the stacks that end here */
    struct sampled_time stall; /* the part of `all` that fell into stalls */
};

struct call_tree {
    ARRAY(struct tree_module) modules;
    ARRAY(struct tree_function) functions;
    ARRAY(struct tree_thread) threads;
    ARRAY(struct tree_node) nodes;
    const struct stage_rules *rules;
    size_t node_limit;
    uint64_t match_steps_left; /* at 0, rules match no more functions */
    bool overflowed;           /* some stacks end early, for lack of memory or at the limit */

    uint32_t kernel_function, estimated_kernel_function; /* once they are used */

    struct string_set strings;
    struct map modules_by_key, functions_by_key, threads_by_id, children;
};

/* Chooses among the samples of a tree. All zero takes every one. */
struct tree_filter {
    const char *thread; /* a glob for its name, or its tid */
    bool stalls;
};

/* `rules` must outlive the tree, and be complete before its first function is added. */
bool call_tree_init(struct call_tree *tree, const struct stage_rules *rules, size_t node_limit);
void call_tree_finish(struct call_tree *tree);

/* These three find or add. They return 0 when there is no room. */
uint32_t call_tree_module(struct call_tree *tree, const char *path, const char *build_id);
uint32_t call_tree_function(struct call_tree *tree, uint32_t module, const char *name,
                            enum function_kind kind);
uint32_t call_tree_define_thread(struct call_tree *tree,
                                 const struct sampled_thread_record *record);

/* A copy that lives as long as the tree, or NULL. */
const char *call_tree_keep_string(struct call_tree *tree, const char *string);

uint32_t call_tree_find_thread(const struct call_tree *tree, uint32_t id);

/* Finds or adds a callee. Returns `parent` when there is no room, so that no time is lost. */
uint32_t call_tree_child(struct call_tree *tree, uint32_t parent, uint32_t function,
                         bool is_inlined);

/*
 * Likewise for the marker of the time in the kernel that a stack caused. It counts as inlined, so
 * that this is self time of the function above it, as it is with timers.
 */
uint32_t call_tree_kernel_child(struct call_tree *tree, uint32_t parent, bool is_estimated);

void call_tree_add_time(struct call_tree *tree, uint32_t node, const struct sample *sample);

static inline const struct tree_function *call_tree_function_of(const struct call_tree *tree,
                                                                uint32_t node)
{
    return &tree->functions.items[tree->nodes.items[node].function];
}

static inline bool call_tree_is_estimated_kernel(const struct call_tree *tree, uint32_t node)
{
    uint32_t function = tree->nodes.items[node].function;
    return function && function == tree->estimated_kernel_function;
}

/* Whether the node is either marker of time in the kernel. */
static inline bool call_tree_is_kernel(const struct call_tree *tree, uint32_t node)
{
    uint32_t function = tree->nodes.items[node].function;
    return function &&
           (function == tree->kernel_function || function == tree->estimated_kernel_function);
}

/* The node whose function holds this one's code. It gets the self time, debug files or not. */
static inline uint32_t call_tree_outline(const struct call_tree *tree, uint32_t node)
{
    while (tree->nodes.items[node].is_inlined)
        node = tree->nodes.items[node].parent;
    return node;
}

bool tree_filter_takes_thread(const struct tree_filter *filter, const struct tree_thread *thread);

/* The time of the stacks that end at this node, whatever the filter says of its thread. */
static inline struct sampled_time tree_filter_time(const struct tree_filter *filter,
                                                   const struct tree_node *node)
{
    return filter->stalls ? node->stall : node->all;
}

static inline uint64_t sampled_time_us(struct sampled_time time)
{
    return time.running_us + time.blocked_us;
}

static inline void sampled_time_add(struct sampled_time *sum, struct sampled_time time)
{
    sum->running_us += time.running_us;
    sum->blocked_us += time.blocked_us;
}

static inline struct sampled_time sample_time(const struct sample *sample)
{
    bool blocked = sample->state == SAMPLE_BLOCKED;
    return (struct sampled_time){blocked ? 0 : sample->weight_us, blocked ? sample->weight_us : 0};
}

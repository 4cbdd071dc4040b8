/*
 * The zones that one thread has marked with drawprof.h: a tree with a node for each path of names.
 * The thread alone adds to it, without a lock; others read it while it runs.
 */
#pragma once

#include <string.h>

#include "common/capture/records_zone.h"
#include "runtime/calls/thread.h"

enum {
    ZONE_TREE_BUCKETS = 1024,
    ZONE_TREE_LONG_RUN_SLOTS = 256,
};

struct zone_tree_node {
    _Atomic uint64_t count;
    _Atomic uint64_t innermost_ticks;
    _Atomic uint64_t self_ticks; /* the part of that outside exact API calls */

    /* Fixed before `last_node` covers it. */
    uint16_t parent;
    uint16_t next_in_bucket;
    char name[USER_ZONE_NAME_SIZE];
};

/* An open zone, with the ones inside it that have no node of their own. */
struct zone_level {
    uint64_t start_ticks;
    uint32_t depth;
    uint32_t node;
};

struct zone_long_run {
    uint64_t start_ticks;
    uint64_t ticks;
    uint64_t frame;
    uint32_t node;
};

struct zone_totals {
    uint64_t count;
    uint64_t innermost_ticks;
    uint64_t self_ticks;
    uint64_t sampled_api_ticks;
};

struct zone_tree {
    /* Written by the thread. Its innermost node is thread->user_zone. */
    _Atomic uint32_t sequence; /* odd while that and the next two change */
    _Atomic uint64_t since_ticks;
    _Atomic uint64_t api_ticks_then;
    _Atomic uint64_t paused_at_ticks; /* or 0; readers go no further, as the rest is not its own */
    _Atomic uint32_t last_node;
    _Atomic uint32_t long_runs_written;
    uint32_t depth;        /* of all open zones */
    uint32_t hidden_depth; /* of the outermost one for which there was no room, or 0 */
    uint32_t top;          /* in `levels`, where 0 stands for the root */
    struct zone_level levels[USER_ZONE_MAX_DEPTH + 1];
    uint16_t by_address[ZONE_TREE_BUCKETS];
    uint16_t by_text[ZONE_TREE_BUCKETS];
    struct zone_long_run long_runs[ZONE_TREE_LONG_RUN_SLOTS];
    struct zone_tree_node nodes[USER_ZONE_LIMIT];

    /* The ticker's. */
    _Atomic uint64_t sampled_api_ticks[USER_ZONE_LIMIT];
    _Atomic uint32_t long_runs_read;

    /* Under the threads' lock. */
    uint32_t last_announced;
    struct zone_totals recorded[USER_ZONE_LIMIT];
};

/* NULL when out of memory. */
struct zone_tree *zone_tree_create(void);
void zone_tree_destroy(struct zone_tree *tree);

/*
 * The child of `parent` with this name, which is added if it is new. 0 if the tree is full. Names
 * are compared by their text, so their memory need not last.
 */
uint32_t zone_tree_child(struct zone_tree *tree, uint32_t parent, const char *name);

static inline bool zone_tree_node_has_name(const struct zone_tree_node *node, const char *name)
{
    return node->name[0] == name[0] && strncmp(node->name, name, sizeof node->name - 1) == 0;
}

/* NULL if the thread has marked no zone. Any thread. */
static inline struct zone_tree *zone_tree_of(const struct thread *thread)
{
    return atomic_load_explicit(&thread->zone_tree, memory_order_acquire);
}

/* Ticker only: the thread was seen in a light API call inside this zone. */
static inline void zone_tree_add_sampled_api(struct thread *thread, uint32_t zone, uint64_t ticks)
{
    struct zone_tree *tree = zone_tree_of(thread);
    if (tree)
        counter_add(&tree->sampled_api_ticks[zone], ticks);
}

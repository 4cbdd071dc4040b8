/*
 * The zones that one thread has marked with drawprof.h: a tree with a node for each path of names.
 * The thread alone adds to it, without a lock; others read it while it runs.
 */
#pragma once

#include <string.h>

#include "common/capture/records_zone.h"
#include "runtime/calls/thread.h"

enum {
    USER_TREE_BUCKETS = 1024,
    USER_TREE_LONG_RUN_SLOTS = 256,
};

struct user_node {
    _Atomic uint64_t count;
    _Atomic uint64_t innermost_ticks;
    _Atomic uint64_t self_ticks; /* the part of that outside exact API calls */

    /* Fixed before `last_node` covers it. */
    uint16_t parent;
    uint16_t next_in_bucket;
    char name[USER_ZONE_NAME_SIZE];
};

/* An open zone, with the ones inside it that have no node of their own. */
struct user_level {
    uint64_t start_ticks;
    uint32_t depth;
    uint32_t node;
};

struct user_long_run {
    uint64_t start_ticks;
    uint64_t ticks;
    uint64_t frame;
    uint32_t node;
};

struct user_totals {
    uint64_t count;
    uint64_t innermost_ticks;
    uint64_t self_ticks;
    uint64_t sampled_api_ticks;
};

struct user_tree {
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
    struct user_level levels[USER_ZONE_MAX_DEPTH + 1];
    uint16_t by_address[USER_TREE_BUCKETS];
    uint16_t by_text[USER_TREE_BUCKETS];
    struct user_long_run long_runs[USER_TREE_LONG_RUN_SLOTS];
    struct user_node nodes[USER_ZONE_LIMIT];

    /* The ticker's. */
    _Atomic uint64_t sampled_api_ticks[USER_ZONE_LIMIT];
    _Atomic uint32_t long_runs_read;

    /* Under the threads' lock. */
    uint32_t last_announced;
    struct user_totals recorded[USER_ZONE_LIMIT];
};

/* NULL when out of memory. */
struct user_tree *user_tree_create(void);
void user_tree_destroy(struct user_tree *tree);

/*
 * The child of `parent` with this name, which is added if it is new. 0 if the tree is full. Names
 * are compared by their text, so their memory need not last.
 */
uint32_t user_tree_child(struct user_tree *tree, uint32_t parent, const char *name);

static inline bool user_node_has_name(const struct user_node *node, const char *name)
{
    return node->name[0] == name[0] && strncmp(node->name, name, sizeof node->name - 1) == 0;
}

/* NULL if the thread has marked no zone. Any thread. */
static inline struct user_tree *user_tree_of(const struct thread *thread)
{
    return atomic_load_explicit(&thread->user_tree, memory_order_acquire);
}

/*
 * The thread's time in exact API calls, the open one included. Another thread may get too much,
 * as a call ends.
 */
static inline uint64_t user_tree_api_ticks(const struct thread *thread, uint64_t now_ticks)
{
    uint64_t word = atomic_load_explicit(&thread->word, memory_order_acquire);
    uint64_t open = 0;
    if (word && !(word & WORD_LIGHT))
        open = subtract_or_zero(now_ticks,
                                atomic_load_explicit(&thread->since_ticks, memory_order_acquire));
    return open + atomic_load_explicit(&thread->api_ticks, memory_order_relaxed);
}

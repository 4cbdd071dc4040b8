/*
 * A frame's call tree, less that of a usual frame. Leaves such as memcpy are shared by every frame,
 * so what explains a hitch is the call at which the way to the growth leaves the usual ways.
 */
#pragma once

#include "analysis/diagnosis/frame_samples.h"

/* Kinds of sampled time, as bits. */
enum {
    TIME_RUNNING_IN_APP = 1,
    TIME_RUNNING_IN_API = 2,
    TIME_BLOCKED_IN_APP = 4,
    TIME_BLOCKED_IN_API = 8,
    TIME_KIND_COUNT = 4,

    TIME_RUNNING = TIME_RUNNING_IN_APP | TIME_RUNNING_IN_API,
    TIME_BLOCKED = TIME_BLOCKED_IN_APP | TIME_BLOCKED_IN_API,
    TIME_IN_API = TIME_RUNNING_IN_API | TIME_BLOCKED_IN_API,
    TIME_ANY = TIME_RUNNING | TIME_BLOCKED,
};

/* A function that took longer than in a usual frame. The strings are the call tree's. */
struct grown_call {
    const char *name;   /* NULL if there is none; on a driver's thread, that of a library */
    const char *callee; /* the API call or system's function on the way down, or NULL */
    const char *thread;
    uint32_t tid;
    uint32_t node, leaf; /* in the call tree: the function, and the end of the way down from it */
    float excess_ms;
    bool blocked;        /* for most of that time */
    bool in_api;         /* likewise */
    bool is_new;         /* usual frames have no sample in it */
    const char *library; /* another module that holds much of that time, or NULL */
    float library_ms;
};

struct growth_node;

struct growth_tree {
    const struct call_tree *calls;
    ARRAY(struct growth_node) nodes; /* from 1; a node comes after its parent */
    ARRAY(uint32_t) roots;           /* one for each thread */
    struct map nodes_by_call, usual_us_by_function;
    struct driver_modules drivers;
    size_t usual_frames;
    uint64_t steps; /* see resource_budget.h */
};

void growth_tree_init(struct growth_tree *tree, const struct call_tree *calls,
                      const struct frame_samples *samples);
void growth_tree_finish(struct growth_tree *tree);

/* Threads are numbered from 0 to `roots.count`. */
const struct tree_thread *growth_tree_thread(const struct growth_tree *tree, size_t thread);
double growth_tree_thread_ms(const struct growth_tree *tree, size_t thread, unsigned kinds);

/* By thread, the most by which a function's share of the frame exceeds its usual one, running. */
void growth_tree_find_unusual(struct growth_tree *tree, double ms, double usual_ms, double *shares);

/* These two take what they find out of the tree, so that the next search finds something else. */

/* The program's function to look at, on the way to most of a thread's growth in those kinds. */
struct grown_call growth_tree_take_largest(struct growth_tree *tree, size_t thread, unsigned kinds);

/* The largest new call that works on a thread with API calls, however much else has grown. */
struct grown_call growth_tree_take_new(struct growth_tree *tree, double least_ms);

/* The library in which a thread's running time grew most, summed over its functions. */
struct grown_call growth_tree_library(struct growth_tree *tree, size_t thread);

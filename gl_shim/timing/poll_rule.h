/*
 * Which results may be asked for. Asking whether a query is ready makes most drivers flush it, and
 * some wait for it, so only work that is known or very likely to be finished is asked about.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct gl_timeline;

/* All zero is the start. */
struct gl_poll_rule {
    uint64_t finished_ns; /* spans that ended by then have run */
    uint64_t swaps_ns[2]; /* the last two, newest first */
    const void *fence;    /* the program's newest */
    uint64_t fence_ns;
};

void gl_poll_rule_swap(struct gl_poll_rule *rule, uint64_t now_ns);
bool gl_poll_rule_swaps_lately(const struct gl_poll_rule *rule, uint64_t now_ns);

/* How many of the oldest spans. */
size_t gl_poll_rule_count(const struct gl_timeline *timeline, uint64_t now_ns);

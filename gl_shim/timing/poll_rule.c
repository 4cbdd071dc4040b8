#include "gl_shim/timing/poll_rule.h"

#include "gl_shim/timing/timeline.h"

/* Work this old has been flushed and run, whatever the program does. */
#define OLD_NS NS_PER_S
/* Without swaps to count by. If a poll does wait, the GPU has this much else to do. */
#define FLUSHED_LONG_AGO_NS (100 * NS_PER_MS)

/* A driver lets a program run ahead by one or two swaps. */
void gl_poll_rule_swap(struct gl_poll_rule *rule, uint64_t now_ns)
{
    rule->finished_ns = MAX(rule->finished_ns, rule->swaps_ns[1]);
    rule->swaps_ns[1] = rule->swaps_ns[0];
    rule->swaps_ns[0] = now_ns;
}

bool gl_poll_rule_swaps_lately(const struct gl_poll_rule *rule, uint64_t now_ns)
{
    return rule->swaps_ns[0] && now_ns < rule->swaps_ns[0] + OLD_NS;
}

size_t gl_poll_rule_count(const struct gl_timeline *timeline, uint64_t now_ns)
{
    /* There every span has been flushed as it ended, and a poll never waits. */
    if (timeline->driver->software)
        return timeline->spans.count;

    const struct gl_poll_rule *rule = &timeline->poll_rule;
    bool swaps = gl_poll_rule_swaps_lately(rule, now_ns);
    /* Thousands of stamps are more than a driver holds back. */
    bool runs_short = !swaps && timeline->stamps.count > gl_timeline_stamp_limit(timeline) / 2;
    size_t count = runs_short ? timeline->spans.count / 2 : 0;
    for (; count < timeline->spans.count; count++) {
        const struct gl_span *span = &timeline->spans.items[count];
        uint64_t wait_ns = span->flush_ns && !swaps ? FLUSHED_LONG_AGO_NS : OLD_NS;
        if (span->end_ns > rule->finished_ns &&
            now_ns < MAX(span->end_ns, span->flush_ns) + wait_ns)
            break;
    }
    return count;
}

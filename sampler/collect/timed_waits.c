#include "sampler/collect/timed_waits.h"

/* Differences of less than this are mostly the scheduler's. */
#define NOISE_NS (200 * NS_PER_US)
#define LIKE_RATIO 3.0
#define SAME_RATIO 1.5

enum {
    MAX_ENDED = 4096
};

void timed_waits_add(struct timed_waits *waits, struct context_switch change)
{
    struct context_switch last = waits->last;
    bool is_gap = change.kind == SWITCH_GAP;
    uint64_t end_ns = is_gap ? last.time_ns : MAX(change.time_ns, last.time_ns);
    if (last.kind == SWITCH_OUT_PREEMPTED)
        waits->preempted_ns += end_ns - last.time_ns;
    if (last.kind == SWITCH_OUT_BLOCKED && waits->ended.count < MAX_ENDED)
        (void)ARRAY_PUSH(&waits->ended,
                         (struct timed_wait){last.time_ns, end_ns,
                                             subtract_or_zero(last.time_ns, waits->woke_ns)});
    if (last.kind == SWITCH_OUT_BLOCKED || is_gap)
        waits->woke_ns = change.time_ns;
    waits->has_gap |= is_gap;
    waits->last = change;
}

static double ratio_of(uint64_t a_ns, uint64_t b_ns)
{
    return (double)(MAX(a_ns, b_ns) + NOISE_NS) / (double)(MIN(a_ns, b_ns) + NOISE_NS);
}

static double length_ratio(const struct timed_wait *a, const struct timed_wait *b)
{
    return ratio_of(a->end_ns - a->start_ns, b->end_ns - b->start_ns);
}

static double unlikeness(const struct timed_wait *a, const struct timed_wait *b)
{
    return length_ratio(a, b) * ratio_of(a->awake_ns, b->awake_ns);
}

static struct known_wait *find_like(struct timed_waits *waits, const struct timed_wait *wait)
{
    struct known_wait *best = NULL;
    for (struct known_wait *known = waits->known; known < waits->known + KNOWN_WAITS; known++) {
        if (known->times.end_ns && length_ratio(&known->times, wait) <= LIKE_RATIO &&
            (!best || unlikeness(&known->times, wait) < unlikeness(&best->times, wait)))
            best = known;
    }
    return best;
}

/* Stacks that cannot be told apart replace each other, and so share such waits as they are seen. */
static void remember(struct timed_waits *waits, const struct timed_wait *wait,
                     struct wait_stack *stack)
{
    struct known_wait *slot = find_like(waits, wait);
    if (!slot || unlikeness(&slot->times, wait) > SAME_RATIO) {
        slot = waits->known;
        for (struct known_wait *known = slot; known < waits->known + KNOWN_WAITS; known++)
            slot = known->times.end_ns < slot->times.end_ns ? known : slot;
    }
    struct wait_stack spare = slot->stack;
    *slot = (struct known_wait){*wait, *stack};
    *stack = spare;
}

static void send_unseen(struct timed_waits *waits, const struct timed_wait *wait, uint64_t ns,
                        struct wait_output output, uint64_t shortest_ns)
{
    uint64_t end_ns = wait->start_ns + ns;
    if (ns < shortest_ns) {
        waits->short_ns += ns;
        if (waits->short_ns < shortest_ns)
            return;
        ns = waits->short_ns;
        waits->short_ns = 0;
    }
    const struct known_wait *like = find_like(waits, wait);
    if (like)
        wait_stack_send(&like->stack, output, end_ns, ns, true);
    waits->lacks_stack |= !like;
}

/* Switches tell when a thread ran again, but not how long before that it was woken. */
static double find_blocked_share(const struct timed_waits *waits, uint64_t sent_ns,
                                 uint64_t runnable_ns)
{
    uint64_t total_ns = 0;
    ARRAY_FOR_EACH (wait, &waits->ended)
        total_ns += subtract_or_zero(wait->end_ns, MAX(wait->start_ns, sent_ns));
    uint64_t late_ns = waits->has_gap ? 0 : subtract_or_zero(runnable_ns, waits->preempted_ns);
    return late_ns < total_ns ? 1 - (double)late_ns / (double)total_ns : 0;
}

void timed_waits_send(struct timed_waits *waits, struct open_wait *open, struct wait_output output,
                      uint64_t runnable_ns, uint64_t shortest_ns)
{
    uint64_t sent_ns = open->is_open ? open->start_ns : 0;
    double share = find_blocked_share(waits, sent_ns, runnable_ns);
    waits->lacks_stack = false;
    ARRAY_FOR_EACH (wait, &waits->ended) {
        uint64_t unsent_ns = subtract_or_zero(wait->end_ns, MAX(wait->start_ns, sent_ns));
        uint64_t ns = (uint64_t)(share * (double)unsent_ns);
        if (open->is_open) {
            open_wait_send(open, output, sent_ns + ns);
            remember(waits, wait, &open->stack);
            open->is_open = false;
        } else {
            send_unseen(waits, wait, ns, output, shortest_ns);
        }
    }
    waits->ended.count = 0;
    waits->preempted_ns = 0;
    waits->has_gap = false;
}

void timed_waits_forget(struct timed_waits *waits)
{
    for (size_t i = 0; i < KNOWN_WAITS; i++)
        waits->known[i].times = (struct timed_wait){0};
}

void timed_waits_finish(struct timed_waits *waits)
{
    ARRAY_FINISH(&waits->ended);
    for (size_t i = 0; i < KNOWN_WAITS; i++)
        ARRAY_FINISH(&waits->known[i].stack.frames);
    *waits = (struct timed_waits){0};
}

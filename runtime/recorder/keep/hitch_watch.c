#include "runtime/recorder/keep/hitch_watch.h"

#include <string.h>

#define MARGIN_NS NS_PER_S

/* A program that does not present for longer is idle or hangs. Only the start of that is kept. */
#define LONGEST_FRAME_NS (60 * NS_PER_S)
#define START_OF_HANG_NS (5 * NS_PER_S)

/* One more than the report compares with, since it cannot use a frame that a gap cuts. */
enum {
    KEPT_NEIGHBOURS = HITCH_NEIGHBOURS + 1
};

static uint64_t start_of(const struct hitch_watch *watch, size_t index)
{
    return index < watch->count ? watch->ends_ns[index] - watch->lengths_ns[index]
                                : watch->ends_ns[watch->count - 1];
}

/* `index` may be that of the open frame. */
static uint64_t start_of_surroundings(const struct hitch_watch *watch, size_t index)
{
    uint64_t start_ns = start_of(watch, index);
    uint64_t from_ns = MIN(start_of(watch, (size_t)subtract_or_zero(index, KEPT_NEIGHBOURS)),
                           subtract_or_zero(start_ns, MARGIN_NS));
    /* Without frame 0, a report could not tell loading from hitches. */
    if (from_ns <= watch->first_frame_ns)
        from_ns = 0;
    return MAX(from_ns, subtract_or_zero(start_ns, LONGEST_FRAME_NS));
}

static void judge_next(struct hitch_watch *watch)
{
    size_t index = watch->judged++;
    if (!hitch_rule_is_hitch(watch->lengths_ns, watch->count, index, watch->stall_ns))
        return;
    uint64_t last_ns = watch->ends_ns[MIN(index + KEPT_NEIGHBOURS, watch->count - 1)];
    watch->found(watch->context, start_of_surroundings(watch, index),
                 MAX(last_ns, watch->ends_ns[index] + MARGIN_NS), watch->lengths_ns[index]);
}

static void forget_oldest(struct hitch_watch *watch)
{
    size_t gone = watch->judged - HITCH_REACH;
    watch->count -= gone;
    watch->judged -= gone;
    memmove(watch->lengths_ns, watch->lengths_ns + gone, watch->count * sizeof(uint64_t));
    memmove(watch->ends_ns, watch->ends_ns + gone, watch->count * sizeof(uint64_t));
}

void hitch_watch_add_frame(struct hitch_watch *watch, const struct frame_record *frame)
{
    /* Frame 0 is the program's start. */
    if (frame->index == 0)
        watch->first_frame_ns = frame->end_ns;
    if (frame->index == 0 || frame->end_ns < watch->since_ns + frame->duration_ns)
        return;
    if (watch->count == HITCH_WATCH_FRAMES)
        forget_oldest(watch);
    watch->lengths_ns[watch->count] = frame->duration_ns;
    watch->ends_ns[watch->count++] = frame->end_ns;
    if (watch->count > watch->judged + KEPT_NEIGHBOURS)
        judge_next(watch);
}

uint64_t hitch_watch_advance(struct hitch_watch *watch, uint64_t now_ns)
{
    if (watch->count == 0)
        return now_ns;
    uint64_t open_since_ns = start_of(watch, watch->count);
    if (now_ns < open_since_ns + LONGEST_FRAME_NS)
        return start_of_surroundings(watch, watch->judged);

    watch->found(watch->context, start_of_surroundings(watch, watch->count),
                 open_since_ns + START_OF_HANG_NS, LONGEST_FRAME_NS);
    hitch_watch_restart(watch, now_ns);
    return now_ns;
}

void hitch_watch_restart(struct hitch_watch *watch, uint64_t now_ns)
{
    while (watch->judged < watch->count)
        judge_next(watch);
    watch->count = watch->judged = 0;
    watch->since_ns = now_ns;
}

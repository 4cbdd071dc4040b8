#include "analysis/outline/rests.h"

#include <string.h>

#include "common/util/checked_alloc.h"
#include "common/util/search.h"

/* A hidden window is often let through once a second. */
#define SHORTEST_PAUSE_NS (900 * NS_PER_MS)
#define LONGEST_THROTTLED_NS (1100 * NS_PER_MS)

#define SHORTEST_GAP_NS (100 * NS_PER_MS)
#define LONGEST_LIMITED_NS (210 * NS_PER_MS) /* 5 fps */
#define LONGEST_ANIMATION_NS (3 * NS_PER_S)

enum {
    FEWEST_GAPS = 3,
    LONGEST_BURST = 12, /* frames between two gaps, unless both are known to wait for input */
    STEADY_FRAMES = 15,
    LIMITER_REACH = 8,
    LIMITER_REPEATS = 3,
};

/* Gaps that follow each other closely. */
struct gap_chain {
    size_t first, last; /* among the long frames */
    size_t count, input_count;
    uint64_t gaps_ns;
};

struct rest_search {
    struct rests *rests;
    const outline_frames *frames;
    const struct long_frames *long_frames;
    const struct time_range *unrecorded;
    bool has_steady_play;
    bool needs_input; /* gaps count only if they are seen to wait for it */
    uint64_t stretches_ns;
};

/* The open frame comes last. */
static const struct long_frame *long_frame_at(const struct rest_search *search, size_t i)
{
    const struct long_frames *frames = search->long_frames;
    return i < frames->all.count ? &frames->all.items[i] : &frames->open;
}

bool long_frame_is_restful(const struct long_frame *frame)
{
    enum frame_activity activity = long_frame_activity(frame);
    return activity == ACTIVITY_PRESENT || activity == ACTIVITY_INPUT || activity == ACTIVITY_IDLE;
}

bool long_frame_is_pause(const struct long_frame *frame)
{
    return long_frame_ns(frame) >= SHORTEST_PAUSE_NS && long_frame_is_restful(frame) &&
           long_frame_is_quiet(frame);
}

static bool awaits_input(const struct long_frame *frame)
{
    return long_frame_activity(frame) == ACTIVITY_INPUT;
}

/* Of a few waits for input, some are alike by chance, but not most. */
static bool is_even(const outline_frames *frames, const struct long_frame *frame)
{
    uint64_t ns = long_frame_ns(frame);
    size_t alike = 0, unlike = 0;
    size_t end = MIN((size_t)frame->index + LIMITER_REACH + 1, frames->count);
    for (size_t i = (size_t)subtract_or_zero(frame->index, LIMITER_REACH); i < end; i++) {
        if (frame->index < frames->count &&
            frames->items[i].part != frames->items[frame->index].part)
            continue;
        uint64_t other_ns = frames->items[i].duration_ns;
        bool is_alike = MAX(ns, other_ns) - MIN(ns, other_ns) <= ns / 16;
        alike += is_alike && i != frame->index;
        unlike += !is_alike && other_ns >= SHORTEST_GAP_NS;
    }
    return alike >= LIMITER_REPEATS && alike > 2 * unlike;
}

/* Even frames are a limiter's, unless the program waits for input, as behind a blinking cursor. */
static bool is_limited(const outline_frames *frames, const struct long_frame *frame)
{
    return long_frame_ns(frame) <= LONGEST_LIMITED_NS && !awaits_input(frame) &&
           is_even(frames, frame);
}

/* Without samples, only their unevenness tells waits for input from those for a slow thread. */
static bool seems_to_await_events(const struct rest_search *search, const struct long_frame *frame)
{
    if (search->long_frames->has_samples)
        return long_frame_awaits_events(frame);
    return long_frame_waits_in_app(frame) && !is_even(search->frames, frame);
}

static bool lasts_a_second(const outline_frames *frames, uint64_t index)
{
    return index < frames->count && frames->items[index].duration_ns >= SHORTEST_PAUSE_NS &&
           frames->items[index].duration_ns <= LONGEST_THROTTLED_NS;
}

static bool is_throttled(const struct rest_search *search, uint64_t index)
{
    const outline_frames *frames = search->frames;
    return search->has_steady_play && lasts_a_second(frames, index) &&
           (lasts_a_second(frames, index - 1) || lasts_a_second(frames, index + 1));
}

static bool is_gap(const struct rest_search *search, const struct long_frame *frame)
{
    if (long_frame_ns(frame) < SHORTEST_GAP_NS)
        return false;
    enum frame_activity activity = long_frame_activity(frame);
    /* Where the whole run is like that, a busy thread has nothing to do with the frames. */
    bool has_bystander = !search->needs_input && seems_to_await_events(search, frame);
    return (activity == ACTIVITY_INPUT || activity == ACTIVITY_IDLE || has_bystander) &&
           !is_limited(search->frames, frame) && !is_throttled(search, frame->index);
}

static bool continues(const struct rest_search *search, const struct gap_chain *chain,
                      const struct long_frame *gap)
{
    const struct long_frame *last = long_frame_at(search, chain->last);
    if (time_range_overlap_ns(search->unrecorded, last->end_ns, gap->start_ns) > 0)
        return false;
    /* An event loop that has stopped waiting for events is stuck. */
    if (gap == &search->long_frames->open && chain->input_count == chain->count &&
        !awaits_input(gap))
        return false;
    return gap->index - last->index <= LONGEST_BURST + 1 ||
           (awaits_input(last) && awaits_input(gap) &&
            gap->start_ns - last->end_ns <= LONGEST_ANIMATION_NS);
}

static void end_chain(struct rest_search *search, const struct gap_chain *chain)
{
    if (chain->count == 0)
        return;
    const struct long_frame *first = long_frame_at(search, chain->first),
                            *last = long_frame_at(search, chain->last);
    bool is_for_input = 2 * chain->input_count > chain->count;
    size_t ended = chain->count - (last == &search->long_frames->open);
    uint64_t span_ns = last->end_ns - first->start_ns;
    if ((search->needs_input && !is_for_input) ||
        (ended < FEWEST_GAPS && (search->has_steady_play || !is_for_input)) ||
        chain->gaps_ns < (is_for_input ? span_ns / 2 : span_ns / 3 * 2))
        return;

    CHECK_ALLOC(
        ARRAY_PUSH(&search->rests->stretches, (struct idle_stretch){first->index, last->index}));
    search->stretches_ns += span_ns;
    for (size_t i = chain->first; i <= chain->last; i++) {
        if (is_gap(search, long_frame_at(search, i)))
            search->rests->of_long_frames.items[i] = REST_AWAITS_CHANGE;
    }
}

static void find_stretches(struct rest_search *search, size_t first)
{
    struct gap_chain chain = {0};
    for (size_t i = first; i < search->rests->of_long_frames.count; i++) {
        const struct long_frame *frame = long_frame_at(search, i);
        if (!is_gap(search, frame))
            continue;
        if (chain.count == 0 || !continues(search, &chain, frame)) {
            end_chain(search, &chain);
            chain = (struct gap_chain){.first = i};
        }
        chain.last = i;
        chain.count++;
        chain.input_count += awaits_input(frame);
        chain.gaps_ns += long_frame_ns(frame);
    }
    end_chain(search, &chain);
}

/* A window may be hidden or shown in the middle of a second. */
static bool borders_on_pause(const struct rest_search *search, size_t first, size_t i)
{
    const struct long_frame *frames = search->long_frames->all.items;
    return (i > first && frames[i - 1].end_ns == frames[i].start_ns &&
            long_frame_is_pause(&frames[i - 1])) ||
           (i + 1 < search->long_frames->all.count && frames[i + 1].start_ns == frames[i].end_ns &&
            long_frame_is_pause(&frames[i + 1]));
}

static void find_pauses(struct rest_search *search, size_t first)
{
    for (size_t i = first; i < search->long_frames->all.count; i++) {
        const struct long_frame *frame = long_frame_at(search, i);
        uint8_t *rest = &search->rests->of_long_frames.items[i];
        if (*rest == REST_AWAITS_CHANGE) {
            /* The gaps of a game's menu would spoil the game's rates. */
            if (!search->rests->draws_on_change)
                *rest = REST_PAUSE;
        } else if (long_frame_is_pause(frame) ||
                   (long_frame_is_restful(frame) && !is_limited(search->frames, frame) &&
                    borders_on_pause(search, first, i))) {
            *rest = REST_PAUSE;
        }
    }
}

void rests_find(struct rests *rests, const outline_frames *frames,
                const struct long_frames *long_frames, const struct time_range *unrecorded,
                size_t first)
{
    rests->of_long_frames.count = rests->stretches.count = 0;
    CHECK_ALLOC(ARRAY_AT(&rests->of_long_frames, long_frames->all.count));
    rests->draws_on_change = false;
    if (frames->count == 0)
        return;

    size_t first_long = first ? SEARCH_COUNT_UP_TO(&long_frames->all, first - 1) : 0, restful = 0;
    for (size_t i = first_long; i < long_frames->all.count; i++)
        restful += long_frame_is_restful(&long_frames->all.items[i]);
    struct rest_search search = {rests, frames, long_frames, unrecorded,
                                 frames->count - first - restful >= STEADY_FRAMES};
    find_stretches(&search, first_long);
    uint64_t start_ns = first ? frames->items[first - 1].end_ns : 0;
    uint64_t end_ns = long_frames->open.end_ns;
    rests->draws_on_change =
        2 * search.stretches_ns >
        end_ns - start_ns - time_range_overlap_ns(unrecorded, start_ns, end_ns);
    if (!rests->draws_on_change) {
        /* In a game, a few sleeps in a row are a stutter. */
        memset(rests->of_long_frames.items, REST_NONE, rests->of_long_frames.count);
        rests->stretches.count = 0;
        search.needs_input = true;
        find_stretches(&search, first_long);
    }
    find_pauses(&search, first_long);
}

void rests_finish(struct rests *rests)
{
    ARRAY_FINISH(&rests->of_long_frames);
    ARRAY_FINISH(&rests->stretches);
}

bool rests_is_in_stretch(const struct rests *rests, size_t index)
{
    size_t count = SEARCH_COUNT_UP_TO(&rests->stretches, index);
    return count > 0 && index <= rests->stretches.items[count - 1].last;
}

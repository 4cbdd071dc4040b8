#include "analysis/outline/startup.h"

#include "analysis/outline/rests.h"
#include "common/capture/hitch_rule.h"

#define SHORTEST_LOADING_NS (800 * NS_PER_MS)
#define LONG_LOADING_NS (2 * NS_PER_S)
#define BRIEF_SPLASH_NS (600 * NS_PER_MS)
#define LONGEST_SPLASH_NS NS_PER_S

enum {
    STEADY_FRAMES = 15,
    LONGEST_LULL = 8,  /* quick frames within a loading screen */
    SCREEN_FRAMES = 5, /* slow ones that show a loading screen, where fewer may be a hitch */
    LAST_FRAMES = 30,  /* that stand for a play which is much shorter than its loading */
    COMPARED_FRAMES = 101,
};

/* The median frame of the program once it is going. */
struct play {
    uint64_t ns, draws;
};

struct frame_sum {
    size_t count;
    uint64_t ns;
    double draws;
};

/* From a slow frame to a slow frame, with only lulls between them. */
struct slow_block {
    size_t end;
    struct frame_sum slow, quick;
    size_t pauses;
};

struct startup_search {
    const outline_frames *frames;
    const struct long_frames *long_frames;
    uint64_t stall_ns;
    struct play play;
};

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static struct play play_of_last(const outline_frames *frames, size_t count)
{
    uint64_t ns[COMPARED_FRAMES], draws[COMPARED_FRAMES];
    size_t taken = MIN(count, COMPARED_FRAMES);
    for (size_t i = 0; i < taken; i++) {
        const struct outline_frame *frame =
            &frames->items[frames->count - 1 - (size_t)((uint64_t)i * count / taken)];
        ns[i] = frame->duration_ns;
        draws[i] = frame->draws;
    }
    array_sort(ns, taken, sizeof *ns, compare_numbers);
    array_sort(draws, taken, sizeof *draws, compare_numbers);
    return (struct play){ns[taken / 2], draws[taken / 2]};
}

/* A frame that waits for the GPU has a heavy scene to show, and is not loading one. */
static bool is_slow(const struct startup_search *search, size_t index)
{
    uint64_t ns = search->frames->items[index].duration_ns;
    if (ns <= search->stall_ns || 2 * ns < 5 * search->play.ns)
        return false;
    const struct long_frame *frame = long_frames_find(search->long_frames, index);
    enum frame_activity activity = frame ? long_frame_activity(frame) : ACTIVITY_WORK;
    return activity != ACTIVITY_GPU && activity != ACTIVITY_STOPPED;
}

static void add_frame(struct frame_sum *sum, const struct outline_frame *frame)
{
    sum->count++;
    sum->ns += frame->duration_ns;
    sum->draws += frame->draws;
}

static struct slow_block block_from(const struct startup_search *search, size_t first)
{
    struct slow_block block = {first};
    const struct outline_frame *frames = search->frames->items;
    for (size_t i = first; i < search->frames->count && i <= block.end + LONGEST_LULL; i++) {
        if (!is_slow(search, i))
            continue;
        while (block.end < i)
            add_frame(&block.quick, &frames[block.end++]);
        add_frame(&block.slow, &frames[block.end++]);
        const struct long_frame *frame = long_frames_find(search->long_frames, i);
        block.pauses += frame && long_frame_is_pause(frame);
    }
    return block;
}

static bool draws_little(const struct startup_search *search, const struct frame_sum *sum)
{
    return search->play.draws > 0 && 2 * sum->draws <= (double)search->play.draws * sum->count;
}

static bool may_be_splash(const struct startup_search *search, const struct frame_sum *lead)
{
    return lead->ns < LONGEST_SPLASH_NS || draws_little(search, lead);
}

/* `lead` has the frames between the start-up so far and the block. */
static bool is_loading(const struct startup_search *search, const struct frame_sum *lead,
                       const struct slow_block *block, bool is_first)
{
    size_t frames_after = search->frames->count - block->end;
    if (frames_after < STEADY_FRAMES ||
        block->slow.ns < MAX(SHORTEST_LOADING_NS, lead->ns + block->quick.ns))
        return false;
    bool is_screen = block->slow.count - block->pauses >= SCREEN_FRAMES;
    bool dwarfs_lead = is_first && lead->ns <= BRIEF_SPLASH_NS && block->slow.ns >= LONG_LOADING_NS;
    if (lead->count >= STEADY_FRAMES && !is_screen && !dwarfs_lead && !draws_little(search, lead))
        return false;
    if (!is_screen || draws_little(search, &block->slow))
        return true;

    /* Else it may be the program itself, which is slow until a lighter scene or a menu. */
    return block->slow.draws <= 1.5 * (double)search->play.draws * block->slow.count &&
           2 * frames_after >= block->slow.count;
}

static size_t find_end_of_loading(const struct startup_search *search, size_t first)
{
    size_t end = first;
    struct frame_sum lead = {0};
    for (size_t i = first; i < search->frames->count && may_be_splash(search, &lead);) {
        if (!is_slow(search, i)) {
            add_frame(&lead, &search->frames->items[i++]);
            continue;
        }
        struct slow_block block = block_from(search, i);
        if (is_loading(search, &lead, &block, end == first)) {
            end = i = block.end;
            lead = (struct frame_sum){0};
        }
        while (i < block.end)
            add_frame(&lead, &search->frames->items[i++]);
    }
    return end;
}

/* The first frames of any scene fill caches. That goes on while each, or the next, is a hitch. */
static size_t skip_first_hitches(const outline_frames *frames, size_t first, uint64_t stall_ns)
{
    uint64_t ns[HITCH_NEIGHBOURS + HITCH_REACH + 1];
    size_t count = MIN(frames->count - first, COUNT_OF(ns)), skipped = 0;
    for (size_t i = 0; i < count; i++)
        ns[i] = frames->items[first + i].duration_ns;
    for (size_t i = 0; i < MIN(count, HITCH_NEIGHBOURS - 1) && i <= skipped + 1; i++) {
        if (hitch_rule_is_hitch(ns, count, i, stall_ns))
            skipped = i + 1;
    }
    return first + skipped;
}

size_t startup_count_frames(const outline_frames *frames, const struct long_frames *long_frames,
                            uint64_t stall_ns)
{
    if (frames->count == 0 || frames->items[0].number != 0)
        return 0;
    size_t end = 1;
    const size_t plays[] = {frames->count / 2, LAST_FRAMES};
    for (size_t i = 0; i < COUNT_OF(plays) && end == 1 && frames->count > STEADY_FRAMES; i++) {
        struct startup_search search = {frames, long_frames, stall_ns,
                                        play_of_last(frames, MIN(plays[i], frames->count))};
        end = find_end_of_loading(&search, 1);
    }
    end = skip_first_hitches(frames, end, stall_ns);
    while (frames->items[end - 1].part != frames->items[0].part)
        end--;
    return end;
}

#include "runtime/recorder/sampled_calls.h"

#include "runtime/calls/thread_snapshot.h"
#include "runtime/process/clock.h"
#include "runtime/recorder/frames.h"
#include "runtime/recorder/slices.h"
#include "runtime/zones/zone_records.h"

/* Long enough to span several frames, since calls come in bursts. */
#define REVIEW_INTERVAL_NS (100 * NS_PER_MS)
#define MAX_EXACT_SHARE 0.01
/* Going back takes a clearly lower rate for a while, so that a thread does not flap. */
#define RETURN_SHARE (0.7 * MAX_EXACT_SHARE)
#define RETURN_AFTER_NS (500 * NS_PER_MS)

/* A call that two looks have seen, a millisecond or more apart, is a slow call. */
static void close_watched_call(const struct thread *thread, const struct light_watch *watch)
{
    if (!watch->word || watch->last_seen_ticks - watch->first_seen_ticks < thread->slow_call_ticks)
        return;
    struct slow_call call = {
        .start_ticks = watch->first_seen_ticks - watch->lead_ticks,
        .ticks = watch->last_seen_ticks - watch->first_seen_ticks + 2 * watch->lead_ticks,
        .frame = watch->last_seen_frame,
        .command = watch->word & WORD_COMMAND_MASK,
    };
    slices_record_slow_call(thread, &call, true);
}

bool light_zones_look(struct thread *thread)
{
    struct light_watch *watch = &thread->books->watch;
    bool light = atomic_load_explicit(&thread->light, memory_order_relaxed) ||
                 atomic_load_explicit(&thread->wants_light, memory_order_relaxed);
    if (!light && !watch->word) {
        watch->last_seen_ticks = 0;
        return false;
    }

    uint64_t word = atomic_load_explicit(&thread->word, memory_order_relaxed);
    uint32_t user_zone = atomic_load_explicit(&thread->user_zone, memory_order_relaxed);
    uint64_t now = clock_ticks();
    uint64_t elapsed = watch->last_seen_ticks ? subtract_or_zero(now, watch->last_seen_ticks) : 0;
    if (word & WORD_LIGHT) {
        counter_add(&thread->books->sampled_ticks[word & WORD_COMMAND_MASK], elapsed);
        user_books_add_sampled_api(thread, user_zone, elapsed);
    } else {
        word = 0;
    }

    if (word != watch->word) {
        close_watched_call(thread, watch);
        watch->word = word;
        watch->first_seen_ticks = now;
        watch->lead_ticks = MIN(elapsed, thread->slow_call_ticks) / 2;
    }
    watch->last_seen_ticks = now;
    watch->last_seen_frame = frames_current();
    return !thread_has_ended(thread);
}

static uint64_t count_calls(const struct thread *thread)
{
    uint64_t calls = 0;
    uint32_t used_count = atomic_load_explicit(&thread->used_count, memory_order_acquire);
    for (uint32_t i = 0; i < used_count; i++)
        calls += atomic_load_explicit(&thread->calls[thread->used[i]].count, memory_order_relaxed);
    return calls;
}

void light_zones_review(struct thread *thread, uint64_t now_ns)
{
    struct light_watch *watch = &thread->books->watch;
    if (now_ns < watch->reviewed_at_ns + REVIEW_INTERVAL_NS)
        return;

    uint64_t calls = count_calls(thread);
    double share = (double)(calls - watch->calls) * slices_zone_cost_ns(false) /
                   (double)(now_ns - watch->reviewed_at_ns);
    watch->calls = calls;
    watch->reviewed_at_ns = now_ns;
    if (share > RETURN_SHARE)
        watch->busy_at_ns = now_ns;

    bool light = atomic_load_explicit(&thread->wants_light, memory_order_relaxed);
    if (light ? now_ns >= watch->busy_at_ns + RETURN_AFTER_NS : share > MAX_EXACT_SHARE)
        thread_request_light(thread, !light);
}

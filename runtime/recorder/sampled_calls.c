#include "runtime/recorder/sampled_calls.h"

#include "runtime/calls/call_timer.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/process/clock.h"
#include "runtime/process/frame_counter.h"
#include "runtime/recorder/slices.h"
#include "runtime/zones/zone_tree.h"

/* Long enough to span several frames, since calls come in bursts. */
#define REVIEW_INTERVAL_NS (100 * NS_PER_MS)
#define MAX_EXACT_SHARE 0.01
/* Going back takes a clearly lower rate for a while, so that a thread does not flap. */
#define RETURN_SHARE (0.7 * MAX_EXACT_SHARE)
#define RETURN_AFTER_NS (500 * NS_PER_MS)

/* A call that two samples have seen, a millisecond or more apart, is a slow call. */
static void record_if_slow(const struct thread *thread, const struct sampled_call *seen)
{
    if (!seen->open_call ||
        seen->last_seen_ticks - seen->first_seen_ticks < thread->slow_call_ticks)
        return;
    struct slow_call call = {
        .start_ticks = seen->first_seen_ticks - seen->lead_ticks,
        .ticks = seen->last_seen_ticks - seen->first_seen_ticks + 2 * seen->lead_ticks,
        .frame = seen->last_seen_frame,
        .command = seen->open_call & OPEN_CALL_COMMAND_MASK,
    };
    slices_record_slow_call(thread, &call, true);
}

bool sampled_calls_sample(struct thread *thread)
{
    struct sampled_call *seen = &thread->recorded->sampled_call;
    bool light = atomic_load_explicit(&thread->light, memory_order_relaxed) ||
                 atomic_load_explicit(&thread->wants_light, memory_order_relaxed);
    if (!light && !seen->open_call) {
        seen->last_seen_ticks = 0;
        return false;
    }

    uint64_t open_call = atomic_load_explicit(&thread->open_call, memory_order_relaxed);
    uint32_t user_zone = atomic_load_explicit(&thread->user_zone, memory_order_relaxed);
    uint64_t now = clock_ticks();
    uint64_t elapsed = seen->last_seen_ticks ? subtract_or_zero(now, seen->last_seen_ticks) : 0;
    if (open_call & OPEN_CALL_LIGHT) {
        counter_add(&thread->recorded->sampled_ticks[open_call & OPEN_CALL_COMMAND_MASK], elapsed);
        zone_tree_add_sampled_api(thread, user_zone, elapsed);
    } else {
        open_call = 0;
    }

    if (open_call != seen->open_call) {
        record_if_slow(thread, seen);
        seen->open_call = open_call;
        seen->first_seen_ticks = now;
        seen->lead_ticks = MIN(elapsed, thread->slow_call_ticks) / 2;
    }
    seen->last_seen_ticks = now;
    seen->last_seen_frame = frame_counter_current();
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

void sampled_calls_review(struct thread *thread, uint64_t now_ns)
{
    struct sampled_call *seen = &thread->recorded->sampled_call;
    if (now_ns < seen->reviewed_at_ns + REVIEW_INTERVAL_NS)
        return;

    uint64_t calls = count_calls(thread);
    double share = (double)(calls - seen->calls) * call_timer_cost_ns(false) /
                   (double)(now_ns - seen->reviewed_at_ns);
    seen->calls = calls;
    seen->reviewed_at_ns = now_ns;
    if (share > RETURN_SHARE)
        seen->busy_at_ns = now_ns;

    bool light = atomic_load_explicit(&thread->wants_light, memory_order_relaxed);
    if (light ? now_ns >= seen->busy_at_ns + RETURN_AFTER_NS : share > MAX_EXACT_SHARE)
        thread_request(thread, &thread->wants_light, !light);
}

#include "runtime/recorder/sampled_calls.h"

#include "runtime/calls/call_timer.h"
#include "runtime/calls/command.h"
#include "runtime/calls/thread_list.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/process/clock.h"
#include "runtime/process/frame_counter.h"
#include "runtime/process/process.h"
#include "runtime/process/tier.h"
#include "runtime/recorder/slices.h"
#include "runtime/zones/zone_tree.h"

#define LOOK_INTERVAL_NS NS_PER_MS
/* Shorter than what makes a hitch. */
#define RARE_LOOK_INTERVAL_NS (7 * NS_PER_MS)

/* Long enough to span several frames, since calls come in bursts. */
#define REVIEW_INTERVAL_NS (90 * NS_PER_MS)
#define MAX_EXACT_SHARE 0.01
/* Going back takes a clearly lower rate for a while, so that a thread does not flap. */
#define RETURN_SHARE (0.7 * MAX_EXACT_SHARE)
#define RETURN_AFTER_NS (500 * NS_PER_MS)

/* Stack samples come late and in batches, so each is spread over about this long. */
#define SPREAD_NS (400 * NS_PER_MS)
/* Over which the two sources are compared, and for which a doubt about the samples lasts. */
#define COMPARED_NS (2 * NS_PER_S)
/* The looks may find this much more by chance. */
#define CHANCE_FACTOR 1.25
#define CHANCE_NS (0.01 * COMPARED_NS)

/* A call that two looks have seen, a millisecond or more apart, is a slow call. */
static void record_if_slow(const struct thread *thread, const struct sampled_call *seen)
{
    if (!seen->open_call ||
        seen->last_seen_ticks - seen->first_seen_ticks < thread->slow_call_ticks)
        return;
    struct slow_call call = {
        .start_ticks = seen->first_seen_ticks - seen->lead_ticks,
        .ticks = seen->last_seen_ticks - seen->first_seen_ticks + seen->lead_ticks +
                 MIN(seen->lead_ticks, thread->slow_call_ticks / 2),
        .frame = seen->last_seen_frame,
        .command = seen->open_call & OPEN_CALL_COMMAND_MASK,
    };
    slices_record_slow_call(thread, &call, true);
}

static void spread_stack_samples(struct thread *thread, uint64_t elapsed_ns, bool charges)
{
    struct thread_recorded *recorded = thread->recorded;
    uint32_t used_count = atomic_load_explicit(&thread->used_count, memory_order_acquire);
    for (uint32_t i = 0; i < used_count; i++) {
        _Atomic uint64_t *unspread_ns = &recorded->unspread_ns[thread->used[i]];
        uint64_t ns = atomic_load_explicit(unspread_ns, memory_order_relaxed) *
                      MIN(elapsed_ns, SPREAD_NS) / SPREAD_NS;
        if (ns)
            atomic_fetch_sub_explicit(unspread_ns, ns, memory_order_relaxed);
        if (ns && charges)
            counter_add(&recorded->sampled_ticks[thread->used[i]], clock_ns_to_ticks(ns));
    }
}

static bool is_light(const struct thread *thread)
{
    return atomic_load_explicit(&thread->light, memory_order_relaxed) ||
           atomic_load_explicit(&thread->wants_light, memory_order_relaxed);
}

void sampled_calls_skip(struct thread *thread)
{
    thread->recorded->sampled_call.open_call = 0;
    thread->recorded->sampled_call.last_seen_ticks = 0;
}

uint64_t sampled_calls_look(struct thread *thread, uint64_t now_ns)
{
    struct sampled_call *seen = &thread->recorded->sampled_call;
    if (!is_light(thread) && !seen->open_call) {
        sampled_calls_skip(thread);
        return NO_LOOK_NEEDED;
    }

    uint64_t open_call = atomic_load_explicit(&thread->open_call, memory_order_relaxed);
    uint32_t user_zone = atomic_load_explicit(&thread->user_zone, memory_order_relaxed);
    uint64_t now = clock_ticks();
    uint64_t elapsed = seen->last_seen_ticks ? subtract_or_zero(now, seen->last_seen_ticks) : 0;
    open_call = open_call & OPEN_CALL_LIGHT ? open_call : 0;
    bool goes_on = open_call && open_call == seen->open_call;

    /* The first look at a call that lasts has charged nothing, if that was left to the samples. */
    uint64_t owed = goes_on && seen->samples_serve ? seen->lead_ticks : 0;
    if (goes_on || !seen->last_seen_ticks) {
        seen->doubted_at_ns = now_ns;
        seen->samples_serve = false;
    }
    spread_stack_samples(thread, clock_ticks_to_ns(elapsed), seen->samples_serve);
    if (open_call)
        seen->looked_ns += (double)clock_ticks_to_ns(elapsed);
    if (open_call && !seen->samples_serve) {
        counter_add(&thread->recorded->sampled_ticks[open_call & OPEN_CALL_COMMAND_MASK],
                    elapsed + owed);
        zone_tree_add_sampled_api(thread, user_zone, elapsed);
    }

    if (open_call != seen->open_call) {
        record_if_slow(thread, seen);
        uint64_t interval_ns = seen->samples_serve ? RARE_LOOK_INTERVAL_NS : LOOK_INTERVAL_NS;
        seen->open_call = open_call;
        seen->first_seen_ticks = now;
        seen->lead_ticks = MIN(elapsed, clock_ns_to_ticks(interval_ns)) / 2;
    }
    seen->last_seen_ticks = now;
    seen->last_seen_frame = frame_counter_current();
    if (thread_has_ended(thread))
        return NO_LOOK_NEEDED;
    return seen->samples_serve && !open_call ? RARE_LOOK_INTERVAL_NS : LOOK_INTERVAL_NS;
}

void sampled_calls_add_stack_sample(os_thread_id tid, uint32_t command, uint64_t time_ns,
                                    uint64_t weight_ns)
{
    bool is_brief = command && !stage_is_slow(command_get(command)->stage);
    threads_lock();
    THREAD_FOR_EACH (thread) {
        if (thread->tid != tid || thread_has_ended(thread) || !is_light(thread))
            continue;
        struct thread_recorded *recorded = thread->recorded;
        atomic_store_explicit(&recorded->stack_sampled_at_ns, time_ns, memory_order_relaxed);
        if (is_brief && atomic_load_explicit(&thread->calls[command].count, memory_order_relaxed)) {
            atomic_fetch_add_explicit(&recorded->unspread_ns[command], weight_ns,
                                      memory_order_relaxed);
            atomic_fetch_add_explicit(&recorded->uncompared_ns, weight_ns, memory_order_relaxed);
        }
    }
    threads_unlock();
}

/* Samples miss calls that block or run in the kernel, and stacks that break off in the driver. */
static void review_stack_samples(struct thread *thread, bool has_called, uint64_t now_ns)
{
    struct thread_recorded *recorded = thread->recorded;
    struct sampled_call *seen = &recorded->sampled_call;
    double kept = 1 - MIN((double)(now_ns - seen->reviewed_at_ns) / COMPARED_NS, 1);
    seen->stack_sampled_ns +=
        (double)atomic_exchange_explicit(&recorded->uncompared_ns, 0, memory_order_relaxed);
    bool agree = seen->looked_ns <= CHANCE_FACTOR * seen->stack_sampled_ns + CHANCE_NS;
    seen->looked_ns *= kept;
    seen->stack_sampled_ns *= kept;

    uint64_t last_ns = atomic_load_explicit(&recorded->stack_sampled_at_ns, memory_order_relaxed);
    /* A stack does not tell the zone of drawprof.h that a call was made in. */
    if (!agree || !has_called || now_ns > last_ns + COMPARED_NS / 2 || zone_tree_of(thread))
        seen->doubted_at_ns = now_ns;
    seen->samples_serve = now_ns >= seen->doubted_at_ns + COMPARED_NS;
}

static uint64_t count_calls(const struct thread *thread)
{
    uint64_t calls = 0;
    uint32_t used_count = atomic_load_explicit(&thread->used_count, memory_order_acquire);
    for (uint32_t i = 0; i < used_count; i++)
        calls += atomic_load_explicit(&thread->calls[thread->used[i]].count, memory_order_relaxed);
    return calls;
}

static void review_path(struct thread *thread, uint64_t calls, uint64_t now_ns)
{
    struct sampled_call *seen = &thread->recorded->sampled_call;
    double share =
        (double)calls * call_timer_cost_ns(false) / (double)(now_ns - seen->reviewed_at_ns);
    if (share > RETURN_SHARE)
        seen->busy_at_ns = now_ns;

    bool light = atomic_load_explicit(&thread->wants_light, memory_order_relaxed);
    if (light ? now_ns >= seen->busy_at_ns + RETURN_AFTER_NS : share > MAX_EXACT_SHARE)
        thread_request(thread, &thread->wants_light, !light);
}

void sampled_calls_review(struct thread *thread, uint64_t now_ns)
{
    struct sampled_call *seen = &thread->recorded->sampled_call;
    if (now_ns < seen->reviewed_at_ns + REVIEW_INTERVAL_NS)
        return;

    uint64_t calls = take_delta(&seen->calls, count_calls(thread), UINT64_MAX);
    review_stack_samples(thread, calls > 0, now_ns);
    /* With --flight the looks would cost more than timing the few calls that are left. */
    if (process_settings()->zones == ZONES_AUTO && tier_wraps(STAGE_DRAW))
        review_path(thread, calls, now_ns);
    seen->reviewed_at_ns = now_ns;
}

#include "analysis/diagnosis/waker.h"

#include "analysis/diagnosis/path.h"
#include "common/util/search.h"

#define MOSTLY 0.7
#define THROUGHOUT 0.8
#define UNUSUAL 0.55
#define AS_WELL 0.1

enum {
    WAITS_COMPARED = 8,
    FURTHEST_WAIT = 32,
    WAITS_FOR_A_PATTERN = 4,
};

/* The waiter's waits that are like the one in question, which comes first. */
struct like_waits {
    const struct thread_wait *items[WAITS_COMPARED];
    size_t count;
    double share; /* of the span, that all its waits in that stage take */
};

/* Means over those waits. */
struct fit {
    double rests, is_awake, works;
    double is_held;  /* by a file or a lock, which let it go in time */
    double nearness; /* of its rests to their ends, from 0 to 1 */
};

static struct like_waits find_like_waits(const struct waker_search *search,
                                         const struct timeline *waiter,
                                         const struct thread_wait *wait)
{
    struct like_waits like = {{wait}, 1};
    size_t index = (size_t)(wait - waiter->waits.items);
    size_t first = subtract_or_zero(index, FURTHEST_WAIT);
    size_t end = MIN(index + FURTHEST_WAIT + 1, waiter->waits.count);
    uint64_t waiting_ns = 0;
    for (const struct thread_wait *other = &waiter->waits.items[first];
         other < waiter->waits.items + end; other++) {
        if (other->stage != wait->stage || other->kind == WAIT_SLEEP)
            continue;
        waiting_ns += thread_wait_ns(other);
        if (other != wait && like.count < WAITS_COMPARED &&
            other->end_ns < search->timelines->span.end_ns + stage_is_waiting(wait->stage) &&
            2 * thread_wait_ns(other) >= thread_wait_ns(wait) &&
            2 * thread_wait_ns(wait) >= thread_wait_ns(other))
            like.items[like.count++] = other;
    }
    struct time_span span = search->timelines->span;
    uint64_t start_ns = first ? waiter->waits.items[first - 1].end_ns : span.start_ns;
    uint64_t end_ns = end < waiter->waits.count ? waiter->waits.items[end - 1].end_ns : span.end_ns;
    like.share = (double)waiting_ns / (double)(end_ns - start_ns);
    return like;
}

static void add_fit(struct fit *fit, const struct waker_search *search,
                    const struct timeline *thread, const struct thread_wait *wait)
{
    uint64_t waiting_ns = 0, held_ns = 0, steps = 4 * LOOK_UP_STEPS;
    uint64_t slack_ns = search->latency_ns + wait->blur_ns;
    slack_ns += whole_number_of(wait->preempted_share * (double)thread_wait_ns(wait));
    uint64_t count = 0, blurred_ns = 0;
    double nearness = 0;
    bool rests = false, is_awake = true;
    for (size_t i = SEARCH_COUNT_UP_TO(&thread->waits, wait->start_ns); i < thread->waits.count;
         i++, steps += 2) {
        const struct thread_wait *own = &thread->waits.items[i];
        uint64_t near_ns = slack_ns + own->blur_ns;
        if (own->start_ns > wait->end_ns + near_ns)
            break;
        uint64_t shared_ns =
            subtract_or_zero(MIN(own->end_ns, wait->end_ns), MAX(own->start_ns, wait->start_ns));
        waiting_ns += shared_ns;
        held_ns += thread_wait_holds(own) && own->end_ns <= wait->end_ns + near_ns ? shared_ns : 0;
        count++;
        blurred_ns += near_ns;
        bool begins = own->start_ns + near_ns >= wait->end_ns && own->start_ns > wait->start_ns;
        /* A thread that the waiter then wakes runs just after it, unless a call or a time woke it.
         */
        bool wakes_itself = own->kind == WAIT_SLEEP || own->stage != STAGE_APP;
        bool ends = wait->stage == STAGE_APP && own->end_ns + near_ns >= wait->end_ns &&
                    own->end_ns <= wait->end_ns + (wakes_itself ? near_ns : 0) &&
                    (wakes_itself || own->blur_ns + wait->blur_ns == 0);
        uint64_t edge_ns = begins ? own->start_ns : own->end_ns;
        double off_ns = (double)(MAX(edge_ns, wait->end_ns) - MIN(edge_ns, wait->end_ns));
        if (begins || ends)
            nearness = fmax(nearness, 1 - off_ns / (double)near_ns);
        rests |= begins || ends;
        is_awake &= own->start_ns >= wait->end_ns || own->end_ns < wait->end_ns;
    }
    /* One that wakes all the time does so near any moment. */
    fit->rests += rests && (count <= 2 || 4 * blurred_ns < thread_wait_ns(wait));
    fit->nearness += nearness;
    fit->is_awake += is_awake;
    fit->is_held += (double)held_ns / (double)thread_wait_ns(wait);
    fit->works += 1 - (double)waiting_ns / (double)thread_wait_ns(wait);
    budget_take_steps(search->budget, steps);
}

static bool is_bystander(const struct waker_search *search, const struct timeline *thread)
{
    const struct timeline *usual =
        search->usual ? timelines_find(search->usual, thread->tid) : NULL;
    return usual && !usual->is_on_path && usual->busy >= THROUGHOUT * thread->busy;
}

/* The share of a wait in a hitch that the thread spent otherwise than in usual frames. */
static double unusual_share(const struct waker_search *search, const struct timeline *thread,
                            const struct thread_wait *wait, const struct fit *fit)
{
    if (!search->usual)
        return 0;
    const struct timeline *usual = timelines_find(search->usual, thread->tid);
    struct time_span span = search->timelines->span;
    double share = (double)thread_wait_ns(wait) / (double)(span.end_ns - span.start_ns);
    return share < PATH_NOTABLE ? 0
                                : fmin(thread->unusual / share, fit->works) +
                                      fmax(fit->is_held - (usual ? usual->held : 0), 0);
}

/* One that takes turns with the waiter works for as long as that waits, which says more. */
static enum waker_evidence weigh_by_load(const struct timeline *thread,
                                         const struct like_waits *like, double *score)
{
    bool takes_turns = fabs(thread->busy - like->share) <= (1 - THROUGHOUT) * like->share;
    bool is_saturated = thread->busy >= PATH_SATURATED;
    *score = takes_turns && !is_saturated ? 1 - fabs(thread->busy - like->share) : thread->busy / 2;
    return thread->busy >= THROUGHOUT * like->share ? WAKER_BUSY : WAKER_NONE;
}

/* `score` ranks threads with the same evidence. */
static enum waker_evidence weigh(const struct waker_search *search, const struct timeline *waiter,
                                 const struct like_waits *like, const struct timeline *thread,
                                 double *score)
{
    bool in_api = like->items[0]->stage != STAGE_APP;
    /* A driver's thread rests until it is given more calls. */
    if ((thread->is_drivers && !in_api) || (waiter->is_drivers && !thread->calls_api))
        return WAKER_NONE;
    if (thread->is_unsampled)
        return is_bystander(search, thread) ? WAKER_NONE : weigh_by_load(thread, like, score);

    struct fit fit = {0};
    for (size_t i = 0; i < like->count; i++)
        add_fit(&fit, search, thread, like->items[i]);
    double count = (double)like->count;
    *score = fit.works / count;
    double unusual = in_api ? 0 : unusual_share(search, thread, like->items[0], &fit) / count;
    bool is_known = thread->calls_api || 2 * thread->busy >= *score * like->share;
    bool is_candidate =
        is_known && !(in_api && *score < 1 - MOSTLY) && !is_bystander(search, thread);
    if (is_candidate && fit.rests >= MOSTLY * count &&
        (like->count >= WAITS_FOR_A_PATTERN || *score >= 1 - MOSTLY || thread->calls_api)) {
        *score = fit.nearness / count;
        return WAKER_RESTS;
    }
    if (is_candidate && !in_api && thread->draws && !waiter->draws)
        return WAKER_RECORDS;
    if (unusual >= UNUSUAL) {
        *score = unusual;
        return WAKER_UNUSUAL;
    }
    if (!is_candidate)
        return WAKER_NONE;
    if (!in_api && like->count >= WAITS_FOR_A_PATTERN && thread->busy < PATH_SATURATED &&
        fit.is_awake == count)
        return WAKER_AWAKE;
    /* A call does not wait for a thread that never rests, unless that is the driver's. */
    bool works = *score >= THROUGHOUT && thread->busy >= THROUGHOUT * like->share;
    *score += thread->polling >= PATH_SPARE; /* it holds the limiter */
    return works && (!in_api || thread->is_drivers) ? WAKER_BUSY : WAKER_NONE;
}

/* A thread that frames do not usually need holds them up through one that waits for its mutex. */
static struct timeline *find_locked_out(const struct waker_search *search,
                                        const struct timeline *waiter,
                                        const struct thread_wait *wait,
                                        const struct timeline *owner)
{
    const struct timeline *usual = search->usual ? timelines_find(search->usual, owner->tid) : NULL;
    if (!search->usual || owner->calls_api || (usual && usual->is_on_path))
        return NULL;
    uint64_t middle_ns = wait->start_ns + thread_wait_ns(wait) / 2;
    ARRAY_FOR_EACH (thread, &search->timelines->threads) {
        const struct thread_wait *own = timeline_wait_before(thread, middle_ns);
        if (thread != waiter && own && own->end_ns > middle_ns &&
            (own->owner_tid ? own->owner_tid == owner->tid
                            : own->kind == WAIT_LOCK && own->end_ns <= wait->end_ns))
            return thread;
    }
    return NULL;
}

struct waker waker_find(const struct waker_search *search, const struct timeline *waiter,
                        const struct thread_wait *wait, const struct timeline *ruled_out)
{
    if (wait->owner_tid) {
        struct timeline *owner = timelines_find(search->timelines, wait->owner_tid);
        return (struct waker){owner == waiter ? NULL : owner, owner ? WAKER_OWNS : WAKER_NONE};
    }
    struct waker best = {0};
    double best_score = 0, rival_score = 0;
    struct like_waits like = find_like_waits(search, waiter, wait);
    budget_take_steps(search->budget, 4 * FURTHEST_WAIT + search->timelines->threads.count);
    ARRAY_FOR_EACH (thread, &search->timelines->threads) {
        double score = 0;
        bool is_idle = thread->busy == 0 && thread->held == 0;
        enum waker_evidence evidence = thread == waiter || thread == ruled_out || is_idle
                                           ? WAKER_NONE
                                           : weigh(search, waiter, &like, thread, &score);
        if (evidence == WAKER_NONE || evidence < best.evidence)
            continue;
        if (evidence > best.evidence) {
            best = (struct waker){thread, evidence};
            best_score = score;
            rival_score = 0;
        } else if (score > best_score) {
            best = (struct waker){thread, evidence, best.thread};
            rival_score = best_score;
            best_score = score;
        } else if (score > rival_score) {
            best.rival = thread;
            rival_score = score;
        }
    }
    if (best.evidence != WAKER_BUSY ||
        (rival_score < best_score - AS_WELL && !best.thread->is_unsampled))
        best.rival = NULL;
    struct timeline *locked_out =
        best.thread ? find_locked_out(search, waiter, wait, best.thread) : NULL;
    return locked_out ? (struct waker){locked_out, WAKER_UNUSUAL} : best;
}

#include "analysis/diagnosis/path_walk.h"

#include "analysis/diagnosis/waker.h"
#include "common/util/checked_alloc.h"
#include "common/util/search.h"

/* Shares of a frame. */
#define SHORTEST_WAIT 0.02
#define LATENCY 0.05

#define LEAST_LATENCY_NS (NS_PER_MS / 4)
#define MOST_LATENCY_NS (2 * NS_PER_MS)
#define BRIEF_WAIT 0.1 /* of a frame */
#define GPU_FULL 0.95

enum {
    /* A wrong turn onto something that never rests would hold the walk for good. */
    FRAMES_PER_WALK = 6,
    BATCHES_SEARCHED = 64,
    MOST_HANDOVERS = 2, /* at one moment */
};

struct walker {
    struct path_walk *walk;
    struct waker_search search;
    struct time_span counted;
    uint64_t frame_ns;
    bool gpu_is_full, gpu_is_software;

    /* Where it stands. */
    uint64_t time_ns;
    struct path_stretch last_step; /* as far as it counts */
    struct timeline *thread;
    uint64_t entered_ns;           /* when it came to that thread from another */
    enum stage entered_in;         /* the stage in which that one waited */
    const struct timeline *caller; /* the last thread with API calls that it left */
    struct timeline *waiter;       /* that other, and when its wait began */
    uint64_t waiter_since_ns;
    unsigned handovers; /* at that moment */
    const struct timeline *rival;
    bool is_inferred;
};

static struct path_part part_of(const struct walker *walker, enum path_kind kind, enum stage stage)
{
    const struct timeline *thread = walker->thread;
    return (struct path_part){kind,
                              stage,
                              .tid = thread->tid,
                              .thread = thread->name,
                              .rival = walker->rival ? walker->rival->name : NULL,
                              .calls_api = thread->calls_api,
                              .is_inferred = walker->is_inferred};
}

/* Returns how much of the way counts. */
static double step_back(struct walker *walker, uint64_t to_ns)
{
    to_ns = MIN(to_ns, walker->time_ns);
    walker->last_step = (struct path_stretch){MAX(to_ns, walker->counted.start_ns),
                                              MIN(walker->time_ns, walker->counted.end_ns)};
    walker->time_ns = to_ns;
    budget_take_steps(walker->walk->model->budget, 8 * LOOK_UP_STEPS);
    return ms_of(subtract_or_zero(walker->last_step.end_ns, walker->last_step.start_ns));
}

/* One step may be charged in several parts. */
static void extend_route(path_route *route, struct path_stretch step)
{
    struct path_stretch *last =
        route->count ? CHECK_ALLOC(ARRAY_AT(route, route->count - 1)) : NULL;
    bool touches = last && step.end_ns >= last->start_ns && step.start_ns <= last->start_ns;
    if (touches && last->tid == step.tid && last->is_gpu == step.is_gpu &&
        last->waits == step.waits)
        last->start_ns = step.start_ns;
    else
        CHECK_ALLOC(ARRAY_PUSH(route, step));
}

static void charge(struct walker *walker, struct path_part part, double ms)
{
    if (!(ms > 0))
        return;
    part.ms = ms;
    path_add(&walker->walk->path, part);
    budget_take_steps(walker->walk->model->budget, walker->walk->path.parts.count);
    walker->thread->is_on_path = true;
    struct path_stretch step = walker->last_step;
    step.is_gpu = part.kind == PATH_GPU;
    step.tid = step.is_gpu ? 0 : part.tid;
    step.waits |= part.kind == PATH_UNKNOWN;
    if (walker->walk->route)
        extend_route(walker->walk->route, step);
}

/* A thread that calls wait for is the driver's. */
static bool is_on_driver(const struct walker *walker)
{
    return !walker->thread->calls_api && walker->entered_in != STAGE_APP;
}

/* A driver's thread works for the call that then waits for it. It may move `start_ns` later. */
static enum stage find_served_stage(const struct walker *walker, uint64_t *start_ns)
{
    const struct thread_wait *wait = timeline_wait_before(walker->caller, walker->time_ns);
    if (!wait)
        return walker->entered_in;
    bool is_waiting = wait->end_ns >= walker->time_ns;
    *start_ns = MAX(*start_ns, is_waiting ? wait->start_ns : wait->end_ns);
    return is_waiting && wait->stage != STAGE_APP ? wait->stage : walker->entered_in;
}

static void charge_mix(struct walker *walker, const struct work_mix *mix, enum stage served,
                       double ms)
{
    const struct timeline *thread = walker->thread;
    charge(walker, part_of(walker, PATH_PREEMPTED, STAGE_APP), ms * mix->preempted_share);
    ms *= 1 - mix->preempted_share;
    if (served != STAGE_APP) {
        charge(walker, part_of(walker, PATH_DRIVER, served), ms);
        return;
    }
    struct path_part polling = part_of(walker, PATH_APP, STAGE_APP);
    polling.spins = true;
    double polling_share = fmin(thread->polling / thread->running, mix->stage_shares[STAGE_APP]);
    polling_share = thread->polling > 0 ? polling_share : 0;
    charge(walker, polling, ms * polling_share);
    charge(walker, part_of(walker, PATH_APP, STAGE_APP),
           ms * (mix->stage_shares[STAGE_APP] - polling_share));
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++) {
        if (mix->stage_shares[stage] > 0)
            charge(walker, part_of(walker, PATH_DRIVER, stage), ms * mix->stage_shares[stage]);
    }
}

static void pass_work(struct walker *walker, uint64_t to_ns)
{
    const struct timeline *thread = walker->thread;
    to_ns = MAX(to_ns, walker->counted.start_ns);
    while (walker->time_ns > to_ns && thread->mixes.count) {
        size_t index =
            MIN(SEARCH_COUNT_UP_TO(&thread->mixes, walker->time_ns - 1), thread->mixes.count - 1);
        uint64_t start_ns = index ? thread->mixes.items[index - 1].end_ns : 0;
        enum stage served = is_on_driver(walker) ? find_served_stage(walker, &start_ns) : STAGE_APP;
        double ms = step_back(walker, MAX(start_ns, to_ns));
        if (ms > 0)
            charge_mix(walker, &thread->mixes.items[index], served, ms);
    }
    walker->time_ns = MIN(walker->time_ns, to_ns);
}

/* For a wait that nothing else ended, unless it was `suspect`. */
static void pass_wait(struct walker *walker, const struct thread_wait *wait, uint64_t to_ns,
                      const struct timeline *suspect)
{
    double ms = step_back(walker, to_ns);
    walker->last_step.waits = true;
    struct path_part running = part_of(walker, PATH_DRIVER, wait->stage);
    running.spins = true;
    charge(walker, running, ms * wait->running_share);

    /* Where it spins, the wait for a core is part of that. */
    bool spins = 2 * wait->running_share + wait->preempted_share > 1;
    struct path_part preempted = part_of(walker, PATH_PREEMPTED, spins ? wait->stage : STAGE_APP);
    preempted.spins = spins;
    charge(walker, preempted, ms * wait->preempted_share);

    bool is_known = wait->kind == WAIT_SLEEP || wait->kind == WAIT_FILE;
    struct path_part idle = part_of(walker, is_known ? PATH_BLOCKED : PATH_UNKNOWN, wait->stage);
    idle.wait = wait->kind;
    idle.rival = suspect ? suspect->name : NULL;
    charge(walker, idle, ms * (1 - wait->running_share - wait->preempted_share));
}

/* The batch that ended last up to a moment, or NULL. */
static const struct gpu_batch *batch_ended_by(const struct walker *walker, uint64_t time_ns)
{
    const struct recent_waits *waits = walker->walk->model->waits;
    size_t count = SEARCH_COUNT_UP_TO(&waits->batches, time_ns);
    return count ? &waits->batches.items[count - 1] : NULL;
}

/* One that began before a moment and had not ended by then, or NULL. */
static const struct gpu_batch *batch_running_at(const struct walker *walker, uint64_t time_ns)
{
    const struct recent_waits *waits = walker->walk->model->waits;
    size_t first = SEARCH_COUNT_UP_TO(&waits->batches, time_ns);
    budget_take_steps(walker->walk->model->budget, BATCHES_SEARCHED);
    for (size_t i = first; i < MIN(first + BATCHES_SEARCHED, waits->batches.count); i++) {
        if (waits->batches.items[i].start_ns < time_ns)
            return &waits->batches.items[i];
    }
    return NULL;
}

/* What a batch had to wait for: the one before it in its queue, or a later one in another. */
static const struct gpu_batch *batch_before(const struct walker *walker,
                                            const struct gpu_batch *batch)
{
    const struct gpu_batch *batches = walker->walk->model->waits->batches.items;
    size_t index = (size_t)(batch - batches), oldest = subtract_or_zero(index, BATCHES_SEARCHED);
    while (index-- > oldest && batches[index].end_ns >= batch->start_ns) {
        if (batches[index].queue == batch->queue && batches[index].start_ns < batch->start_ns)
            return &batches[index];
    }
    budget_take_steps(walker->walk->model->budget, BATCHES_SEARCHED);
    const struct gpu_batch *ended = batch_ended_by(walker, batch->start_ns);
    return ended && ended->start_ns < batch->start_ns ? ended : NULL;
}

static struct timeline *find_submitter(const struct walker *walker)
{
    struct timeline *most = walker->thread;
    ARRAY_FOR_EACH (thread, &walker->walk->timelines->threads) {
        if (thread->submit_ms > (most->calls_api ? 2 * most->submit_ms : 0))
            most = thread;
    }
    budget_take_steps(walker->walk->model->budget, walker->walk->timelines->threads.count);
    return most;
}

/* Goes along the queues until one was idle for lack of work, and then to the thread that submits.
 */
static void pass_gpu(struct walker *walker, const struct thread_wait *wait,
                     const struct gpu_batch *batch)
{
    struct path_part busy = part_of(walker, PATH_GPU, wait->stage);
    struct path_part held = part_of(walker, PATH_UNKNOWN, wait->stage);
    while (walker->time_ns > walker->counted.start_ns && !walker->walk->model->budget->refusal) {
        charge(walker, busy, step_back(walker, batch->start_ns));
        const struct gpu_batch *before = batch_before(walker, batch);
        uint64_t free_ns = before ? before->end_ns : 0;
        uint64_t ready_ns = MAX(free_ns, batch->submit_ns);

        /* Work that is submitted and does not start waits for a semaphore, such as the display's.
         */
        bool is_held = ready_ns + GPU_BATCH_GAP_NS < walker->time_ns && !walker->gpu_is_software;
        charge(walker, is_held ? held : busy, step_back(walker, ready_ns));
        if (!before || batch->submit_ns > free_ns + LEAST_LATENCY_NS / 4)
            break;
        batch = before;
    }
    walker->thread = find_submitter(walker);
    walker->rival = NULL;
}

static uint64_t frame_at(const struct walker *walker, uint64_t time_ns)
{
    const struct frame_table *frames = walker->walk->model->frames;
    return frames->all.items[MIN(frame_table_count_before(frames, time_ns), frames->all.count - 1)]
        .index;
}

/* A GL pass of the frame in progress may hold the time in which the program was still making it. */
static void enter_gpu(struct walker *walker, const struct thread_wait *wait,
                      const struct gpu_batch *batch)
{
    const struct model *model = walker->walk->model;
    if (!model->cpu->uses_api[API_VULKAN] && batch->start_ns < wait->start_ns &&
        (walker->gpu_is_software || batch->frame >= frame_at(walker, walker->time_ns)))
        charge(walker, part_of(walker, PATH_GPU, wait->stage), step_back(walker, wait->start_ns));
    else
        pass_gpu(walker, wait, batch);
}

/* The batch whose end woke the thread, or NULL. */
static const struct gpu_batch *find_waking_batch(const struct walker *walker,
                                                 const struct thread_wait *wait)
{
    uint64_t end_ns = walker->time_ns, length_ns = end_ns - wait->start_ns;
    uint64_t slack_ns = walker->search.latency_ns + wait->blur_ns +
                        whole_number_of(wait->preempted_share * (double)length_ns);
    const struct gpu_batch *batch = batch_ended_by(walker, end_ns + LEAST_LATENCY_NS / 4);
    if (batch && batch->end_ns > wait->start_ns && batch->end_ns + slack_ns >= end_ns &&
        batch->start_ns < end_ns)
        return batch;

    /* Clocks may be off, and a software driver's calls wait for a part of a batch. */
    bool waits = wait->running_share < 0.5 || length_ns >= PATH_NOTABLE * (double)walker->frame_ns;
    if (waits && (walker->gpu_is_full || walker->gpu_is_software))
        return batch_running_at(walker, end_ns);
    return NULL;
}

static void enter_thread(struct walker *walker, const struct thread_wait *wait, struct waker waker)
{
    struct path_walk *walk = walker->walk;
    struct timeline *waiter = walker->thread;
    double ms = ms_of(walker->time_ns - wait->start_ns);
    bool is_inferred = waker.evidence != WAKER_OWNS;
    walker->is_inferred |= is_inferred;
    struct path_handover handover = {waiter->tid,
                                     is_inferred ? wait->kind : WAIT_LOCK,
                                     waker.thread->tid,
                                     waker.thread->name,
                                     ms,
                                     is_inferred,
                                     waiter->name,
                                     waker.thread->is_unsampled};
    if (ms > walk->longest_handover.ms && !waker.rival)
        walk->longest_handover = handover;
    if (ms > walk->longest_lock.ms && !waker.rival && handover.wait == WAIT_LOCK)
        walk->longest_lock = handover;
    waiter->is_on_path = true;
    walker->thread = waker.thread;
    walker->rival = waker.rival;
    walker->entered_in = waiter->calls_api ? wait->stage : walker->entered_in;
    walker->caller = waiter->calls_api ? waiter : walker->caller;
    walker->handovers = walker->entered_ns == walker->time_ns ? walker->handovers + 1 : 1;
    walker->entered_ns = walker->time_ns;
    walker->waiter = waiter;
    walker->waiter_since_ns = wait->start_ns;

    /* Nothing says when such a thread waits, so unless it never does, the walk returns. A waiter
     * that hardly rests itself holds the frames up whatever that thread does. And a brief wait is
     * no ground to put a whole hitch on a thread that is only inferred. */
    bool is_brief = walk->usual && is_inferred && walker->handovers == 1 &&
                    (double)thread_wait_ns(wait) < BRIEF_WAIT * (double)walker->frame_ns;
    if (is_brief || (waker.thread->is_unsampled && waker.thread->busy < PATH_SATURATED) ||
        (waker.evidence == WAKER_BUSY && waiter->busy >= PATH_SATURATED && !walk->usual)) {
        pass_work(walker, wait->start_ns);
        walker->thread = waiter;
        walker->rival = NULL;
    }
}

/* Sleeps that keep no rate may be those of a thread that polls for one that never rests. */
static const struct timeline *find_polled_thread(const struct walker *walker)
{
    const struct cadence *cadence = &walker->walk->cadence;
    if (cadence->is_clocked || cadence->is_even || walker->walk->usual)
        return NULL;
    budget_take_steps(walker->walk->model->budget, walker->walk->timelines->threads.count);
    ARRAY_FOR_EACH (thread, &walker->walk->timelines->threads) {
        if (thread != walker->thread && !thread->is_drivers && thread->busy >= PATH_SATURATED)
            return thread;
    }
    return NULL;
}

/* Without a thread, `rival` is one that cannot be ruled out. */
static struct waker find_waker(const struct walker *walker, const struct thread_wait *wait)
{
    bool in_api = wait->stage != STAGE_APP;
    bool is_chained = walker->entered_ns == walker->time_ns;
    if (wait->kind == WAIT_SLEEP)
        return (struct waker){.rival = find_polled_thread(walker)};
    /* Two that wait for each other would never let it move. A software driver's threads are its
     * GPU. */
    if ((is_chained && walker->handovers >= MOST_HANDOVERS) || wait->kind == WAIT_FILE ||
        (in_api && walker->gpu_is_software && !wait->owner_tid))
        return (struct waker){0};
    struct waker waker =
        waker_find(&walker->search, walker->thread, wait, is_chained ? walker->waiter : NULL);
    if (is_chained && waker.thread == walker->waiter)
        return (struct waker){0};
    if (waker.evidence != WAKER_BUSY)
        return in_api && wait->running_share > 0.5 ? (struct waker){0} : waker;

    /* That a thread is busy says nothing where a clock or an event may end the wait. */
    bool is_main_wait = in_api == (walker->thread->in_calls > walker->thread->outside_calls);
    if (!is_main_wait || wait->kind == WAIT_EVENT || wait->running_share > 0.5)
        return (struct waker){0};
    const struct cadence *cadence = &walker->walk->cadence;
    bool sleeps = walker->thread->asleep >= PATH_SPARE;
    if (!(cadence->is_clocked || cadence->is_doubtful || sleeps) || walker->walk->usual ||
        waker.thread->polling >= PATH_SPARE)
        return waker;
    bool is_suspect =
        cadence->is_doubtful && !sleeps && !in_api && waker.thread->busy >= PATH_SATURATED;
    return (struct waker){.rival = is_suspect ? waker.thread : NULL};
}

/* Whether a call that went on long after a batch had ended had to wait for that all the same. */
static bool is_first_cause(const struct walker *walker, const struct thread_wait *wait,
                           const struct gpu_batch *batch)
{
    return batch->end_ns > wait->start_ns &&
           (walker->walk->cadence.is_clocked || walker->gpu_is_software ||
            (double)(walker->time_ns - batch->end_ns) <=
                PATH_NOTABLE * (double)(walker->time_ns - wait->start_ns));
}

static void follow_wait(struct walker *walker, const struct thread_wait *wait)
{
    uint64_t before_ns = walker->time_ns;
    if ((double)thread_wait_ns(wait) < SHORTEST_WAIT * (double)walker->frame_ns) {
        pass_wait(walker, wait, wait->start_ns, NULL);
        return;
    }
    bool in_api = wait->stage != STAGE_APP;
    const struct gpu_batch *batch = in_api ? find_waking_batch(walker, wait) : NULL;
    struct waker waker = batch ? (struct waker){0} : find_waker(walker, wait);
    if (waker.thread) {
        enter_thread(walker, wait, waker);
        return;
    }

    /* An owner that only sleeps may have no samples. */
    struct path_handover *lock = &walker->walk->longest_lock;
    double ms = ms_of(walker->time_ns - wait->start_ns);
    if (wait->owner_tid && ms > lock->ms &&
        !timelines_find(walker->walk->timelines, wait->owner_tid))
        *lock = (struct path_handover){
            walker->thread->tid,       WAIT_LOCK, wait->owner_tid,
            "another thread",          ms,        .thread = walker->thread->name,
            .waker_is_unsampled = true};

    /* A queue that is never idle holds up whatever nothing else explains, and the sleeps of
     * a thread that polls a fence. */
    if (!in_api && wait->kind != WAIT_FILE && walker->gpu_is_full &&
        walker->walk->model->cpu->uses_api[API_VULKAN])
        batch = batch_running_at(walker, walker->time_ns);

    /* What is left of a call once the GPU has nothing to do is not the GPU's. */
    if (in_api && !batch && !batch_running_at(walker, walker->time_ns)) {
        batch = batch_ended_by(walker, walker->time_ns);
        batch = batch && is_first_cause(walker, wait, batch) ? batch : NULL;
        if (batch)
            pass_wait(walker, wait, batch->end_ns, NULL);
    }
    if (batch)
        enter_gpu(walker, wait, batch);
    if (walker->time_ns != before_ns)
        return;

    /* A thread that was itself waiting all along accounts only for the other one's wait. */
    if (walker->entered_ns == before_ns && walker->waiter_since_ns > wait->start_ns) {
        pass_wait(walker, wait, walker->waiter_since_ns, waker.rival);
        walker->thread = walker->waiter;
    } else {
        pass_wait(walker, wait, wait->start_ns, waker.rival);
    }
}

static void take_step(struct walker *walker)
{
    const struct thread_wait *wait = timeline_wait_before(walker->thread, walker->time_ns);
    if (!wait || wait->end_ns < walker->time_ns) {
        pass_work(walker, wait ? wait->end_ns : 0);
        return;
    }
    /* A thread that has just begun to wait was still at work when it woke the other. */
    uint64_t near_ns = walker->search.latency_ns + wait->blur_ns;
    if (wait->end_ns > walker->time_ns + near_ns && wait->start_ns + near_ns >= walker->time_ns)
        pass_work(walker, wait->start_ns);
    else
        follow_wait(walker, wait);
}

/* One that only presents what a saturated thread draws, and never rests either, spins for it. */
static void pass_spinning_presenter(struct walker *walker)
{
    if (walker->thread->draws || walker->thread->busy < PATH_SATURATED)
        return;
    struct thread_wait wait = {walker->time_ns, walker->counted.start_ns};
    ARRAY_FOR_EACH (thread, &walker->walk->timelines->threads) {
        if (thread->draws && thread->busy >= PATH_SATURATED) {
            enter_thread(walker, &wait, (struct waker){thread, WAKER_RECORDS});
            return;
        }
    }
}

static bool is_gpu_full(const struct model *model, struct time_span span)
{
    const struct recent_waits *waits = model->waits;
    uint64_t busy_ns = 0, covered_ns = span.start_ns;
    size_t first = SEARCH_COUNT_UP_TO(&waits->batches, span.start_ns), i = first;
    for (; i < waits->batches.count && covered_ns < span.end_ns; i++) {
        const struct gpu_batch *batch = &waits->batches.items[i];
        busy_ns +=
            subtract_or_zero(MIN(batch->end_ns, span.end_ns), MAX(batch->start_ns, covered_ns));
        covered_ns = batch->end_ns;
    }
    budget_take_steps(model->budget, i - first);
    return (double)busy_ns >= GPU_FULL * (double)(span.end_ns - span.start_ns);
}

static void walk_back(struct path_walk *walk, const struct frame *last, struct time_span counted)
{
    const struct model *model = walk->model;
    uint64_t latency_ns =
        walk->cadence.is_clocked ? 0 : whole_number_of(LATENCY * (double)last->duration_ns);
    struct walker walker = {
        walk,
        {walk->timelines, walk->usual, MIN(MAX(latency_ns, LEAST_LATENCY_NS), MOST_LATENCY_NS),
         model->budget},
        counted,
        last->duration_ns,
        is_gpu_full(model, (struct time_span){counted.start_ns, last->end_ns}),
        gpu_is_software(model->gpu),
        last->end_ns,
        .thread = timelines_find(walk->timelines, model->cpu->threads.items[last->presenter].tid)};
    if (walker.thread)
        pass_spinning_presenter(&walker);
    budget_take_steps(model->budget, model->gpu->queues.count);
    while (walker.thread && walker.time_ns > counted.start_ns && !model->budget->refusal)
        take_step(&walker);
}

static double find_busiest_share(const struct path_walk *walk)
{
    /* A wait that nothing explains may be for a thread of which only the load is known. */
    double unexplained_ms = 0, busiest = 0;
    ARRAY_FOR_EACH (part, &walk->path.parts)
        unexplained_ms += part->kind == PATH_UNKNOWN && part->stage == STAGE_APP ? part->ms : 0;
    bool may_hide_thread = unexplained_ms >= PATH_NOTABLE * walk->path.ms;
    ARRAY_FOR_EACH (thread, &walk->timelines->threads) {
        if (thread->is_on_path || thread->draws ||
            (may_hide_thread && thread->is_unsampled && thread->busy < PATH_SATURATED))
            busiest = fmax(busiest, thread->busy - thread->polling);
    }
    return busiest;
}

void path_walk_frames(struct path_walk *walk, const struct frame *first, size_t count,
                      size_t frames_after)
{
    for (size_t start = 0; start < count; start += FRAMES_PER_WALK) {
        size_t last = MIN(start + FRAMES_PER_WALK, count) - 1;
        walk_back(walk, &first[MIN(last + PATH_LEAD_FRAMES, count + frames_after - 1)],
                  (struct time_span){frame_start_ns(&first[start]), first[last].end_ns});
    }
    walk->path.busiest_ms = find_busiest_share(walk) * walk->path.ms;
}

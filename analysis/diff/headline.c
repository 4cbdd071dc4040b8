#include "analysis/diff/headline.h"

#include <string.h>

/* The share of a change that its culprit must account for. */
#define MAINLY 0.5

/* A thread that only one run has counts if it is the busiest: it may just have been renamed. */
static const struct change *find_thread_work(const struct diff *diff)
{
    const struct change *best = NULL;
    ARRAY_FOR_EACH (change, &diff->changes) {
        if (!best && change->identity.subject == SUBJECT_WORK && change->before_thread &&
            change->after_thread && change_stands_out(change))
            best = change;
    }
    if (change_stands_out(diff->busiest) &&
        (!best || fabs(best->ms) < MAINLY * fabs(diff->busiest->ms)))
        return diff->busiest;
    return best;
}

/* A GL pass includes the gaps between its commands, so it grows with its thread's work. */
static const struct change *find_main_work(const struct diff *diff)
{
    const struct change *thread = diff->thread_work, *gpu = diff->gpu_work;
    if (!change_stands_out(gpu) || (thread && fabs(thread->ms) >= MAINLY * fabs(gpu->ms)))
        return thread;
    return gpu;
}

/* A limiter holds the frame time still, so there it is the work that shows a change. */
static const struct change *find_headline(const struct diff *diff)
{
    const struct change *work = find_main_work(diff);
    if (!change_stands_out(diff->median))
        return work ? work : change_stands_out(diff->mean) ? diff->mean : NULL;
    bool is_paced = diff->before.is_paced && diff->after.is_paced;
    return is_paced && work && fabs(work->ms) > fabs(diff->median->ms) ? work : diff->median;
}

static bool explains(const struct change *part, const struct change *whole)
{
    if (!change_stands_out(part) || part->ms * whole->ms <= 0)
        return false;
    double ms = part->identity.subject == SUBJECT_FUNCTION ? part->ms : change_typical_ms(part);
    return ms / whole->ms >= MAINLY;
}

static bool may_idle(const struct change *stage)
{
    const char *name = stage->identity.name;
    return strcmp(name, stage_name(STAGE_APP)) == 0 || strcmp(name, stage_name(STAGE_WAIT)) == 0 ||
           strcmp(name, stage_name(STAGE_PRESENT)) == 0;
}

static bool is_on_thread(const struct change *change, const struct change *other)
{
    return other && other->identity.thread && change->identity.thread &&
           change->identity.thread->pair == other->identity.thread->pair;
}

/* 0 if it cannot be the cause. `app` hardly moves, since more work there means less sleep. */
static int rank_as_cause_of_work(const struct change *change, const struct change *work)
{
    enum cost_subject subject = change->identity.subject;
    if (!work->identity.thread)
        return subject == SUBJECT_PASS;
    if (!is_on_thread(change, work))
        return 0;
    return subject == SUBJECT_STAGE && !may_idle(change) ? 2 : subject == SUBJECT_FUNCTION;
}

/*
 * When a frame grows, so does the time that every other thread idles in `app` or waits. Of the
 * changes that explain half of it, one that is certainly work therefore goes first.
 */
static int rank_as_cause_of_time(const struct diff *diff, const struct change *change,
                                 const struct change *draws)
{
    const struct change *work = diff->thread_work;
    bool thread_leads = explains(work, diff->headline);
    if (change->identity.subject == SUBJECT_PASS)
        return !thread_leads && explains(diff->gpu_work, diff->headline) ? 5 : 0;
    bool is_on_leader = thread_leads && is_on_thread(change, work);
    if (change->identity.subject == SUBJECT_FUNCTION)
        return is_on_leader && !change->identity.thread->calls_api ? 3 : 0;
    if (change->identity.subject != SUBJECT_STAGE)
        return 0;
    if (!may_idle(change))
        return 4;
    if (thread_leads)
        return is_on_leader ? 3 : 0;
    return is_on_thread(change, draws) ? 2 : 1;
}

/* The stage with the most draws, or NULL. */
static const struct change *find_draws(const struct diff *diff)
{
    const struct change *most = NULL;
    ARRAY_FOR_EACH (change, &diff->changes) {
        if (change->identity.subject == SUBJECT_STAGE &&
            change->after.count > (most ? most->after.count : 0))
            most = change;
    }
    return most;
}

static const struct change *find_culprit(const struct diff *diff)
{
    const struct change *draws = find_draws(diff), *best = NULL;
    int best_rank = 0;
    ARRAY_FOR_EACH (change, &diff->changes) {
        int rank = diff->headline->identity.subject == SUBJECT_WORK
                       ? rank_as_cause_of_work(change, diff->headline)
                       : rank_as_cause_of_time(diff, change, draws);
        if (rank > best_rank && explains(change, diff->headline)) {
            best = change;
            best_rank = rank;
        }
    }
    return best;
}

void headline_choose(struct diff *diff)
{
    diff->thread_work = find_thread_work(diff);
    diff->headline = find_headline(diff);
    diff->culprit = diff->headline ? find_culprit(diff) : NULL;
}

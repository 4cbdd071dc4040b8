/* The rows of stages, and the parts of `app` that stage rules claim. */
#pragma once

#include "cli/tables/cost_rows.h"
#include "cli/tables/ranking.h"
#include "cli/tables/thread_times.h"

/* A row's index is its stage, and STAGE_APP for the stage of a rule. */
struct stage_rows {
    struct cost_row items[MAX((int)STAGE_COUNT, (int)MAX_CLAIMS)];
    size_t count;
};

struct thread_stages {
    struct stage_rows stages;  /* `app` is among them, with what the rules leave of it */
    struct stage_rows rules;   /* longest first */
    struct cost_row whole_app; /* before they took their parts */
    double running_share, runnable_share, blocked_share;
};

/* `app` and the stages that were used, longest first. `frame_ms` is by stage, or NULL. */
struct stage_rows stage_rows_of(const struct period *period, const struct call_sum *stages,
                                const struct spread *frame_ms);

/* Rates are per second of the thread's own life. */
struct thread_stages thread_stages_of(const struct period *period,
                                      const struct thread_times *times);

/* The call tree's threads without API calls that run in rules' stages. The caller finishes it. */
ranking rank_other_threads(const struct period *period);

/* The stages of one of those, longest first. */
struct stage_rows other_thread_rules(const struct period *period, size_t sampled_thread);

/* The row of `app` as two: running, and waiting, which includes waiting for a core. */
struct app_rows {
    struct cost_row items[2];
    size_t count; /* 1, the row itself, for another stage or if that was not measured */
};

struct app_rows app_rows_of(const struct cost_row *app);

/* Sampled calls leave only the slow stages timed exactly. */
static inline bool stage_is_sampled(enum stage stage, bool is_light)
{
    return is_light && !stage_is_slow(stage);
}

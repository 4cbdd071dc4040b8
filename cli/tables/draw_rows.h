/* What a draw costs: the calls of every stage, divided by the draws. */
#pragma once

#include "cli/tables/thread_times.h"

struct draw_cost {
    enum stage stage;
    double calls, us;
    bool sampled;
    double lead_in_us; /* NAN unless most calls were timed exactly */
    bool lead_in_is_estimate;
    bool all_were_timed;
};

struct draw_rows {
    double draws;           /* as recorded; or as submitted, where most are submitted again */
    struct draw_cost whole; /* without `wait` and `present`, which are not work */
    struct draw_cost items[STAGE_COUNT]; /* its stages, costliest first */
    size_t count;                        /* 0 if no draw was counted */
};

/* What a draw costs outside calls, in the program's own stages. Only running time counts. */
struct draw_rule_rows {
    struct draw_rule_cost {
        const char *name;
        double us;
    } items[MAX_CLAIMS]; /* costliest first */
    size_t count;
    double claimed_us;
    double rest_us; /* what they leave of `app` on their threads */
};

#define DRAW_REST_NAME "rest of app"

/* The ordinary frames, since one compile outweighs a thousand draws; or the run if they have none.
 */
struct period period_of_draws(const struct profile *profile);

struct draw_cost draw_cost_of(const struct call_sum *sum, enum stage stage, double draws);

/* Over all threads, since one often records what another submits. */
struct draw_rows draw_rows_of(const struct period *period);
struct draw_rule_rows draw_rule_rows_of(const struct period *period, double draws);

#include "analysis/verdicts.h"

#include <math.h>

#include "analysis/diagnosis/bottleneck.h"
#include "analysis/diagnosis/hotspot.h"
#include "analysis/profile.h"
#include "common/util/checked_alloc.h"

const char *bound_name(enum bound bound)
{
    static const char *const names[BOUND_COUNT] = {"unknown", "gpu", "cpu-app", "cpu-driver",
                                                   "paced"};
    return names[bound];
}

const char *bound_title(enum bound bound)
{
    static const char *const titles[BOUND_COUNT] = {"Limit unknown", "GPU-bound",
                                                    "CPU-bound in the program",
                                                    "CPU-bound in the driver", "Paced"};
    return titles[bound];
}

/* The sum of two loads, either of which may be empty. */
static struct verdict judge_sum(const struct profile *profile, const struct window_summary *first,
                                const struct window_summary *second)
{
    struct window_summary mean = {0};
    window_summary_add(&mean, first);
    window_summary_add(&mean, second);
    window_summary_divide(&mean);
    struct verdict verdict = judge(profile, &mean);
    window_summary_finish(&mean);
    return verdict;
}

void verdicts_advance(struct profile *profile)
{
    struct verdicts *verdicts = &profile->verdicts;
    for (int bound = 0; bound < BOUND_COUNT; bound++)
        window_summary_finish(&verdicts->open_loads[bound]);
    verdicts->windows.count = verdicts->settled;

    for (size_t place = verdicts->settled; place < profile->cpu.windows.count; place++) {
        struct window_summary load;
        window_summary_init(&load, profile, &profile->cpu.windows.items[place]);
        struct verdict verdict = judge_sum(profile, &load, &(struct window_summary){0});
        CHECK_ALLOC(ARRAY_PUSH(&verdicts->windows, verdict));

        bool settles = place < profile->frames.settled_windows;
        window_summary_add(
            &(settles ? verdicts->settled_loads : verdicts->open_loads)[verdict.bound], &load);
        verdicts->settled += settles;
        window_summary_finish(&load);
    }
}

void verdicts_update(struct profile *profile)
{
    struct verdicts *verdicts = &profile->verdicts;
    double total_ms = 0;
    int longest = BOUND_UNKNOWN;
    for (int bound = 0; bound < BOUND_COUNT; bound++) {
        verdicts->shares[bound] =
            verdicts->settled_loads[bound].mix.ms + verdicts->open_loads[bound].mix.ms;
        total_ms += verdicts->shares[bound];
        if (verdicts->shares[bound] > verdicts->shares[longest])
            longest = bound;
    }
    for (int bound = 0; bound < BOUND_COUNT && total_ms > 0; bound++)
        verdicts->shares[bound] /= total_ms;

    /* Windows that are paced at different rates, say, need not look paced when taken together. */
    verdicts->run =
        judge_sum(profile, &verdicts->settled_loads[longest], &verdicts->open_loads[longest]);
    for (size_t i = verdicts->windows.count; i-- > 0 && (int)verdicts->run.bound != longest;) {
        if ((int)verdicts->windows.items[i].bound == longest &&
            profile->cpu.windows.items[i].frame_count > 0)
            verdicts->run = verdicts->windows.items[i];
    }

    struct text advice = TEXT_IN(verdicts->advice);
    advice_append(&advice, profile, &verdicts->run);
    text_make_utf8(verdicts->advice);
}

void verdicts_finish(struct verdicts *verdicts)
{
    ARRAY_FINISH(&verdicts->windows);
    for (int bound = 0; bound < BOUND_COUNT; bound++) {
        window_summary_finish(&verdicts->settled_loads[bound]);
        window_summary_finish(&verdicts->open_loads[bound]);
    }
}

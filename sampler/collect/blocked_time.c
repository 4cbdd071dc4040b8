#include "sampler/collect/blocked_time.h"

#include "common/util/macros.h"

enum {
    SLACK_PERIODS = 3,
    MAX_ERROR_PERIODS = 12,
};

uint64_t blocked_time_correct(struct blocked_time *time, uint64_t total_ns, uint64_t weight_ns,
                              uint64_t period_ns)
{
    if (!time->has_started)
        *time = (struct blocked_time){true, total_ns - weight_ns};

    /* A large error is time that a hypervisor stole, or waits too short to catch: not this wait. */
    int64_t slack_ns = SLACK_PERIODS * (int64_t)period_ns, weight = (int64_t)weight_ns;
    int64_t missing_ns = MIN((int64_t)(total_ns - time->counted_ns),
                             weight + MAX_ERROR_PERIODS * (int64_t)period_ns);
    missing_ns = MAX(missing_ns, -MAX_ERROR_PERIODS * (int64_t)period_ns);
    if (missing_ns - weight > slack_ns)
        weight = MIN(missing_ns - slack_ns, 3 * weight);
    else if (missing_ns - weight < -slack_ns)
        weight = MAX(missing_ns + slack_ns, 0);
    time->counted_ns = total_ns - (uint64_t)(missing_ns - weight);
    return (uint64_t)weight;
}

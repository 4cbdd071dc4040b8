#include "analysis/diff/change.h"

/* Two runs of one program differ by more than either scatters within itself. */
#define LEAST_NOISE_SHARE 0.02
#define LEAST_NOISE_MS 0.001

double change_share(const struct change *change)
{
    return change->before.ms > 0 ? change->ms / change->before.ms : NAN;
}

double change_typical_ms(const struct change *change)
{
    return change->after.typical_ms - change->before.typical_ms;
}

/*
 * One hitch can scatter the means enough to hide a change in every other frame, so the typical
 * batches get a say too. Not for functions, whose few samples a batch often scatter by nothing.
 */
static void rate_significance(struct change *change, double least_noise_ms)
{
    const struct estimate *before = &change->before, *after = &change->after;
    double least_ms =
        fmax(LEAST_NOISE_SHARE * fmax(before->ms, after->ms), fmax(least_noise_ms, LEAST_NOISE_MS));
    double scatter_ms = hypot(before->margin_ms, after->margin_ms);
    double typical_ms = change_typical_ms(change);
    double typical_scatter_ms = hypot(before->typical_margin_ms, after->typical_margin_ms);
    if (change->identity.subject != SUBJECT_FUNCTION && typical_ms * change->ms > 0 &&
        fabs(typical_ms) > least_ms && fabs(typical_ms) > typical_scatter_ms)
        scatter_ms = MIN(scatter_ms, typical_scatter_ms);

    change->noise_ms = isnan(scatter_ms) ? NAN : MAX(scatter_ms, least_ms);
    if (fabs(change->ms) <= fmax(scatter_ms, least_ms))
        change->significance = CHANGE_WITHIN_NOISE;
    else
        change->significance = isnan(scatter_ms) ? CHANGE_NOISE_UNKNOWN : CHANGE_REAL;
}

struct change change_of(const struct run_cost *before, const struct run_cost *after,
                        double least_noise_ms)
{
    const struct run_cost *either = after ? after : before;
    struct estimate absent = {.count = isnan(either->estimate.count) ? NAN : 0};

    /* The sampler does not tell of a thread that is hardly busy. */
    if (either->identity.subject == SUBJECT_WORK && either->is_sampled)
        absent.margin_ms = NAN;
    struct change change = {
        .identity = either->identity,
        .before_thread = before ? before->identity.thread : NULL,
        .after_thread = after ? after->identity.thread : NULL,
        .is_sampled = either->is_sampled || (before && before->is_sampled),
        .before = before ? before->estimate : absent,
        .after = after ? after->estimate : absent,
    };
    change.ms = change.after.ms - change.before.ms;
    rate_significance(&change, least_noise_ms);
    return change;
}

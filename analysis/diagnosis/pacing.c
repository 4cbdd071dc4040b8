#include "analysis/diagnosis/pacing.h"

/* What may be pacing. */
enum slack {
    SLACK_NONE,
    SLACK_SLEEP,
    SLACK_IN_CALL,
    SLACK_EVENT,
    SLACK_OTHER_WAIT,
    SLACK_FILE,
    SLACK_POLLING,
    SLACK_SPIN_IN_CALL,
    SLACK_COUNT,
};

static enum slack slack_of(const struct path_part *part)
{
    if (part->spins)
        return part->kind == PATH_APP ? SLACK_POLLING : SLACK_SPIN_IN_CALL;
    if (part->rival)
        return SLACK_NONE;
    if (part->kind == PATH_BLOCKED)
        return part->wait == WAIT_SLEEP ? SLACK_SLEEP : SLACK_FILE;
    if (part->kind != PATH_UNKNOWN || part->stage == STAGE_COMPILE || part->wait == WAIT_LOCK)
        return SLACK_NONE;
    if (part->stage != STAGE_APP)
        return SLACK_IN_CALL;
    return part->wait == WAIT_EVENT ? SLACK_EVENT : SLACK_OTHER_WAIT;
}

/* Without a clock to show for it, a wait has to be long, and other causes ruled out. */
static bool paces_unclocked(const struct model *model, const struct cadence *cadence,
                            const struct path *path, enum slack slack, double share)
{
    bool is_long = share >= PATH_NOTABLE;
    enum present_mode mode = cadence->display.mode;
    switch (slack) {
    case SLACK_SLEEP:
        return is_long || cadence->is_even;
    case SLACK_IN_CALL:
        return is_long && model->gpu->frames.count && !cadence->misses_refresh &&
               mode != PRESENT_MODE_IMMEDIATE && mode != PRESENT_MODE_MAILBOX && cadence->is_steady;
    case SLACK_EVENT:
        return is_long && cadence->is_steady;
    case SLACK_OTHER_WAIT:
        return is_long && cadence->is_even && samples_recent(model->samples)->count;
    case SLACK_POLLING: /* but not a test program, whose only work is to read the clock */
        return 2 * share >= PATH_NOTABLE && 2 * share * path->ms <= path_kind_ms(path, PATH_APP);
    case SLACK_SPIN_IN_CALL:
        return is_long && cadence->is_even;
    default:
        return false;
    }
}

struct path pacing_find(const struct model *model, const struct path *path,
                        const struct cadence *cadence)
{
    double shares[SLACK_COUNT] = {0}, paced_share = 0;
    ARRAY_FOR_EACH (part, &path->parts)
        shares[slack_of(part)] += part->ms / path->ms;

    bool paces[SLACK_COUNT] = {false};
    for (int slack = SLACK_NONE + 1; slack < SLACK_COUNT; slack++) {
        /* A display, or a limiter in the driver, keeps frames steady. A few noisy ones show none.
         */
        bool has_clock = cadence->is_clocked &&
                         (slack != SLACK_IN_CALL || cadence->is_steady || !cadence->is_doubtful);
        paces[slack] = shares[slack] >= PATH_SPARE &&
                       (has_clock || paces_unclocked(model, cadence, path, slack, shares[slack]));
        /* Beside other pacing, or in a software driver, a present's running time is real work. */
        if (slack == SLACK_SPIN_IN_CALL)
            paces[slack] &=
                paced_share < fmin(shares[slack] / 2, PATH_NOTABLE) && !gpu_is_software(model->gpu);
        paced_share += paces[slack] ? shares[slack] : 0;
    }

    struct path paced = {.busiest_ms = path->busiest_ms};
    ARRAY_FOR_EACH (part, &path->parts) {
        struct path_part named = *part;
        if (paces[slack_of(part)]) {
            named.kind = part->stage == STAGE_APP ? PATH_LIMITER : PATH_DISPLAY;
            named.is_inferred |= slack_of(part) != SLACK_SLEEP;
        }
        path_add(&paced, named);
    }
    return paced;
}

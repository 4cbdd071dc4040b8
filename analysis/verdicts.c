#include "analysis/verdicts.h"

#include "common/util/checked_alloc.h"

static struct verdict verdict_of(const struct model *model, const struct window_summary *mean)
{
    struct bottleneck found = bottleneck_find(model, mean);
    struct verdict verdict = {found.bound,
                              .cpu_headroom = found.cpu_headroom,
                              .gpu_headroom = found.gpu_headroom,
                              .software_gpu = found.software_gpu,
                              .tid = bound_is_cpu(found.bound) ? found.thread.tid : 0,
                              .rhythm = found.rhythm};
    struct text evidence = TEXT_IN(verdict.evidence);
    verdict_text_evidence(&evidence, &found);
    text_make_utf8(verdict.evidence);
    return verdict;
}

/* The mean frame of two sums, either of which may be empty. The caller finishes it. */
static struct window_summary mean_of(const struct window_summary *first,
                                     const struct window_summary *second)
{
    struct window_summary mean = {0};
    window_summary_add(&mean, first);
    window_summary_add(&mean, second);
    window_summary_divide(&mean);
    return mean;
}

void verdicts_advance(struct verdicts *verdicts, const struct model *model)
{
    for (int bound = 0; bound < BOUND_COUNT; bound++)
        window_summary_finish(&verdicts->open_sums[bound]);
    verdicts->windows.count = verdicts->settled;

    for (size_t index = verdicts->settled; index < model->cpu->windows.count; index++) {
        struct window_summary summary;
        window_summary_init(&summary, model, &model->cpu->windows.items[index]);
        struct window_summary mean = mean_of(&summary, &(struct window_summary){0});
        struct verdict verdict = verdict_of(model, &mean);
        CHECK_ALLOC(ARRAY_PUSH(&verdicts->windows, verdict));

        bool settles = index < model->frames->settled_windows;
        struct window_summary *sums = settles ? verdicts->settled_sums : verdicts->open_sums;
        window_summary_add(&sums[verdict.bound], &summary);
        verdicts->settled += settles;
        window_summary_finish(&mean);
        window_summary_finish(&summary);
    }
}

static void advise(struct verdicts *verdicts, const struct model *model,
                   const struct frame_average *frame)
{
    const struct verdict *run = &verdicts->run;
    struct text text = TEXT_IN(verdicts->advice);
    if (run->bound == BOUND_GPU)
        verdict_text_advise_on_pass(&text, hotspot_among_passes(model), model->detail->has_draws);
    else if (run->bound == BOUND_CPU_DRIVER)
        verdict_text_advise_on_command(&text, hotspot_among_commands(model, frame, run->tid));
    else if (run->bound == BOUND_CPU_APP)
        verdict_text_advise_on_function(&text, hotspot_among_functions(model, run->tid));
    text_make_utf8(verdicts->advice);
}

static double judged_ms(const struct window_summary *sum)
{
    return sum->frame.ms + sum->idle_end_ms;
}

void verdicts_update(struct verdicts *verdicts, const struct model *model)
{
    double total_ms = 0;
    int longest = BOUND_UNKNOWN;
    for (int bound = 0; bound < BOUND_COUNT; bound++) {
        verdicts->shares[bound] =
            judged_ms(&verdicts->settled_sums[bound]) + judged_ms(&verdicts->open_sums[bound]);
        total_ms += verdicts->shares[bound];
        if (verdicts->shares[bound] > verdicts->shares[longest])
            longest = bound;
    }
    for (int bound = 0; bound < BOUND_COUNT && total_ms > 0; bound++)
        verdicts->shares[bound] /= total_ms;
    if (total_ms == 0) /* then it may have been paused throughout */
        longest = BOUND_IDLE;

    struct window_summary mean =
        mean_of(&verdicts->settled_sums[longest], &verdicts->open_sums[longest]);
    verdicts->run = verdict_of(model, &mean);
    /* Windows that are paced at different rates, say, need not look paced when taken together. */
    for (size_t i = verdicts->windows.count; i-- > 0 && (int)verdicts->run.bound != longest;) {
        if ((int)verdicts->windows.items[i].bound == longest &&
            model->cpu->windows.items[i].frame_count > 0)
            verdicts->run = verdicts->windows.items[i];
    }

    advise(verdicts, model, &mean.frame);
    window_summary_finish(&mean);
}

void verdicts_finish(struct verdicts *verdicts)
{
    ARRAY_FINISH(&verdicts->windows);
    for (int bound = 0; bound < BOUND_COUNT; bound++) {
        window_summary_finish(&verdicts->settled_sums[bound]);
        window_summary_finish(&verdicts->open_sums[bound]);
    }
}

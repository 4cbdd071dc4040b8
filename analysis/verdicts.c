#include "analysis/verdicts.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/checked_alloc.h"

static struct verdict verdict_of(const struct model *model, const struct window_summary *mean)
{
    struct bottleneck found = bottleneck_find(model, mean);
    struct verdict verdict = {
        found.bound,
        .cpu_headroom = found.cpu_headroom,
        .gpu_headroom = found.gpu_headroom,
        .cpu_mhz = found.cpu_mhz,
        .gpu_mhz = found.gpu_mhz,
        .frame_ms = found.frame_ms,
        .software_gpu = found.software_gpu,
        .tid = found.reason == REASON_THREAD_BUSY && !found.thread.rival ? found.thread.tid : 0,
        .rhythm = found.rhythm};
    if (found.bound != BOUND_IDLE)
        verdict.path = shown_path_of(model, &found.path, found.has_vsync);
    struct text evidence = TEXT_IN(verdict.evidence);
    verdict_text_evidence(&evidence, &found);
    text_make_utf8(verdict.evidence);
    path_finish(&found.path);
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

void verdicts_walk_settled(struct verdicts *verdicts, const struct model *model)
{
    while (verdicts->paths.count < model->cpu->windows.count) {
        const struct window *window = &model->cpu->windows.items[verdicts->paths.count];
        if (window->end_ns + SETTLING_NS > model->cpu->slice_start_ns ||
            frame_table_count_before(model->frames, window->end_ns) > model->frames->settled_frames)
            break;
        struct window_path walked = window_path_of(model, window);
        budget_take_memory(model->budget,
                           sizeof walked + walked.path.parts.capacity * sizeof(struct path_part));
        CHECK_ALLOC(ARRAY_PUSH(&verdicts->paths, walked));
    }
}

static void summarise(struct window_summary *summary, const struct verdicts *verdicts,
                      const struct model *model, size_t index)
{
    const struct window *window = &model->cpu->windows.items[index];
    if (index < verdicts->paths.count) {
        window_summary_init(summary, model, window, &verdicts->paths.items[index]);
        return;
    }
    struct window_path walked = window_path_of(model, window);
    window_summary_init(summary, model, window, &walked);
    path_finish(&walked.path);
}

static double judged_ms(const struct window_summary *sum)
{
    return sum->frame.ms + sum->idle_end_ms;
}

void verdicts_advance(struct verdicts *verdicts, const struct model *model)
{
    for (int bound = 0; bound < BOUND_COUNT; bound++)
        window_summary_finish(&verdicts->open_sums[bound]);
    verdicts->windows.count = verdicts->settled;

    for (size_t index = verdicts->settled; index < model->cpu->windows.count; index++) {
        struct window_summary summary;
        summarise(&summary, verdicts, model, index);
        struct window_summary mean = mean_of(&summary, &(struct window_summary){0});
        struct verdict verdict = verdict_of(model, &mean);
        verdict.judged_ms = judged_ms(&summary);
        verdict.judged_frames = summary.frame.ms > 0 ? summary.frame.ms / mean.frame.ms : 0;
        CHECK_ALLOC(ARRAY_PUSH(&verdicts->windows, verdict));

        bool settles = index < model->frames->settled_windows;
        struct window_summary *sums = settles ? verdicts->settled_sums : verdicts->open_sums;
        window_summary_add(&sums[verdict.bound], &summary);
        verdicts->settled += settles;
        if (settles && index < verdicts->paths.count)
            path_finish(&verdicts->paths.items[index].path);
        window_summary_finish(&mean);
        window_summary_finish(&summary);
    }
}

/* Unwrapped calls are in no sum by stage, but the path has them. */
static void advise_on_driver(struct text *text, const struct model *model,
                             const struct window_summary *mean, uint32_t tid)
{
    struct hotspot command = hotspot_among_commands(model, &mean->frame, tid);
    double unwrapped_ms = 0;
    ARRAY_FOR_EACH (part, &mean->path.parts) {
        if (part->kind == PATH_DRIVER && run_info_is_unwrapped(model->run, part->stage))
            unwrapped_ms += part->ms;
    }
    if (unwrapped_ms > command.stage_ms)
        verdict_text_advise_on_unwrapped(text, unwrapped_ms);
    else
        verdict_text_advise_on_command(text, command);
}

static enum pass_bound advise_on_gpu(struct text *text, const struct model *model)
{
    struct hotspot pass = hotspot_among_passes(model);
    struct pass_limit limit =
        pass.name ? pass_limit_find(model, pass.pass_label) : (struct pass_limit){0};
    verdict_text_advise_on_pass(text, pass, &limit, model->detail->has_draws);
    return limit.bound;
}

static void add_slowdowns(struct verdicts *verdicts, const struct model *model)
{
    struct window_pace *paces = CHECK_ALLOC(calloc(model->cpu->windows.count + 1, sizeof *paces));
    for (size_t i = 0; i < MIN(verdicts->windows.count, model->cpu->windows.count); i++)
        paces[i] = (struct window_pace){verdicts->windows.items[i].bound,
                                        verdicts->windows.items[i].frame_ms};
    struct text evidence = {verdicts->run.evidence, sizeof verdicts->run.evidence,
                            strlen(verdicts->run.evidence)};
    for (int cause = 0; cause < SLOWDOWN_CAUSE_COUNT; cause++) {
        verdicts->slowdowns[cause] = slowdown_find(model, paces, cause);
        say_slowdown(&evidence, cause, &verdicts->slowdowns[cause]);
    }
    free(paces);
}

static void advise(struct verdicts *verdicts, const struct model *model,
                   const struct window_summary *mean)
{
    const struct verdict *run = &verdicts->run;
    struct text text = TEXT_IN(verdicts->advice);
    verdicts->pass_bound = PASS_BOUND_UNCLEAR;
    if (run->bound == BOUND_GPU)
        verdicts->pass_bound = advise_on_gpu(&text, model);
    else if (run->bound == BOUND_CPU_DRIVER && run->tid)
        advise_on_driver(&text, model, mean, run->tid);
    else if (run->bound == BOUND_CPU_APP && run->tid)
        verdict_text_advise_on_function(&text, hotspot_among_functions(model, run->tid));
    text_make_utf8(verdicts->advice);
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

    add_slowdowns(verdicts, model);
    advise(verdicts, model, &mean);
    window_summary_finish(&mean);
}

void verdicts_finish(struct verdicts *verdicts)
{
    ARRAY_FOR_EACH (walked, &verdicts->paths)
        path_finish(&walked->path);
    ARRAY_FINISH(&verdicts->paths);
    ARRAY_FINISH(&verdicts->windows);
    for (int bound = 0; bound < BOUND_COUNT; bound++) {
        window_summary_finish(&verdicts->settled_sums[bound]);
        window_summary_finish(&verdicts->open_sums[bound]);
    }
}

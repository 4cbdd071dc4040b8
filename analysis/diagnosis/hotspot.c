#include "analysis/diagnosis/hotspot.h"

#include <stdlib.h>

#include "analysis/profile.h"
#include "analysis/wording/phrases.h"
#include "common/stacks/tree_text.h"
#include "common/util/checked_alloc.h"

static void advise_on_passes(struct text *text, const struct profile *profile)
{
    const struct gpu_pass *costliest = NULL;
    double total_ms = 0;
    ARRAY_FOR_EACH (pass, &profile->gpu.passes) {
        total_ms += pass->ms.sum;
        if (!costliest || pass->ms.sum > costliest->ms.sum)
            costliest = pass;
    }
    if (!costliest || total_ms == 0)
        return;
    text_append(text, "Start with the %s \"%.200s\": %.0f%% of the GPU's time.",
                gpu_span_kind_name(costliest->kind), run_info_name(&profile->run, costliest->label),
                100 * costliest->ms.sum / total_ms);
    if (!profile->detail.has_draws && costliest->kind == GPU_SPAN_PASS)
        text_append(text, " --gpu draw times its pipelines.");
}

/* Over normal frames, so that a compile at start-up is not taken for a steady cost. */
static void advise_on_calls(struct text *text, const struct profile *profile,
                            const struct verdict *verdict)
{
    struct frame_average mix = {0};
    frame_average_add(&mix, &profile->verdicts.settled_loads[verdict->bound].mix);
    frame_average_add(&mix, &profile->verdicts.open_loads[verdict->bound].mix);
    frame_average_divide(&mix);
    struct thread_average limit = frame_average_total(&mix);
    ARRAY_FOR_EACH (thread, &mix.threads) {
        if (profile->cpu.threads.items[thread->thread].tid == verdict->tid)
            limit = *thread;
    }
    frame_average_finish(&mix);

    enum stage stage = longest_api_stage(limit.stage_ms, false);
    if (limit.running_ms - limit.working_ms > fmin(limit.stage_ms[stage], limit.working_ms))
        stage = STAGE_PRESENT;
    text_append(text, "Start with the stage %s, mostly %s: %s ms a frame", stage_name(stage),
                cpu_costliest_command(&profile->cpu, stage), words_ms(limit.stage_ms[stage]).text);
    if (stage == STAGE_DRAW)
        text_append(text, " for %.0f draws", limit.draws);
    text_append(text, ".");
}

static bool is_inside_api(const struct call_tree *tree, uint32_t node)
{
    for (; tree->nodes.items[node].parent; node = tree->nodes.items[node].parent) {
        if (call_tree_function_of(tree, node)->is_hook)
            return true;
    }
    return false;
}

/* Time in the system's libraries counts for the function of the program that called them. */
static void advise_on_functions(struct text *text, const struct profile *profile, uint32_t tid)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    uint64_t *us = CHECK_ALLOC(calloc(tree->functions.count + 1, sizeof *us)), total_us = 0;
    uint32_t hottest = 0;
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        if (!node->all.running_us || tree->threads.items[node->thread].tid != tid ||
            is_inside_api(tree, i))
            continue;
        uint32_t function = tree->nodes.items[tree_text_wait_caller(tree, i)].function;
        total_us += node->all.running_us;
        if (tree->functions.items[function].kind == FUNCTION_MARKER)
            continue;
        us[function] += node->all.running_us;
        hottest = us[function] > us[hottest] ? function : hottest;
    }
    if (hottest)
        text_append(text, "Start with %s: %.0f%% of that thread's own code.",
                    words_function(tree->functions.items[hottest].name).text,
                    100.0 * (double)us[hottest] / (double)total_us);
    else
        text_append(text, "That thread has no samples; --sample all shows its functions.");
    free(us);
}

void advice_append(struct text *text, const struct profile *profile, const struct verdict *verdict)
{
    if (verdict->bound == BOUND_GPU)
        advise_on_passes(text, profile);
    else if (verdict->bound == BOUND_CPU_DRIVER)
        advise_on_calls(text, profile, verdict);
    else if (verdict->bound == BOUND_CPU_APP)
        advise_on_functions(text, profile, verdict->tid);
}

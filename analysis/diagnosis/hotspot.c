#include "analysis/diagnosis/hotspot.h"

#include <stdlib.h>

#include "common/stacks/tree_text.h"
#include "common/util/checked_alloc.h"

struct hotspot hotspot_among_passes(const struct model *model)
{
    const struct gpu_pass *costliest = NULL;
    enum scope scope = model->gpu->busy_ns[SCOPE_STEADY] ? SCOPE_STEADY : SCOPE_ALL;
    double total_ms = 0;
    ARRAY_FOR_EACH (pass, &model->gpu->passes) {
        total_ms += pass->sums[scope].ms.sum;
        if (!costliest || pass->sums[scope].ms.sum > costliest->sums[scope].ms.sum)
            costliest = pass;
    }
    if (!costliest || total_ms == 0)
        return (struct hotspot){0};
    return (struct hotspot){run_info_name(model->run, costliest->label),
                            100 * costliest->sums[scope].ms.sum / total_ms, costliest->kind,
                            costliest->label};
}

struct hotspot hotspot_among_commands(const struct model *model, const struct frame_average *frame,
                                      uint32_t tid)
{
    struct thread_average limit = frame_average_total(frame);
    bool calls_api = false;
    ARRAY_FOR_EACH (thread, &frame->threads) {
        if (model->cpu->threads.items[thread->thread].tid == tid) {
            limit = *thread;
            calls_api = true;
        }
    }
    /* A present in which a thread waits for the driver's own is not where the work comes from. */
    enum stage stage = longest_api_stage(limit.stage_ms, false);
    if (calls_api &&
        limit.running_ms - limit.working_ms > fmin(limit.stage_ms[stage], limit.working_ms))
        stage = STAGE_PRESENT;
    return (struct hotspot){cpu_costliest_command(model->cpu, stage), .stage = stage,
                            .stage_ms = limit.stage_ms[stage], .draws = limit.draws};
}

static bool is_inside_api(const struct call_tree *tree, uint32_t node)
{
    for (; tree->nodes.items[node].parent; node = tree->nodes.items[node].parent) {
        if (call_tree_function_of(tree, node)->is_hook)
            return true;
    }
    return false;
}

struct hotspot hotspot_among_functions(const struct model *model, uint32_t tid)
{
    const struct call_tree *tree = samples_tree(model->samples);
    uint64_t *us = CHECK_ALLOC(calloc(tree->functions.count + 1, sizeof *us));
    uint64_t total_us = 0;
    uint32_t hottest = 0;
    for (uint32_t i = 1; i < model->activity->steady_running_us.count; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        uint64_t running_us = model->activity->steady_running_us.items[i];
        if (!running_us || tree->threads.items[node->thread].tid != tid || is_inside_api(tree, i))
            continue;
        /* An inlined one-liner is no place to start. */
        uint32_t caller = tree_text_wait_caller(tree, i), outline = call_tree_outline(tree, caller);
        uint32_t function =
            tree->nodes.items[call_tree_function_of(tree, outline)->is_system ? caller : outline]
                .function;
        total_us += running_us;
        if (tree->functions.items[function].kind == FUNCTION_MARKER)
            continue;
        us[function] += running_us;
        hottest = us[function] > us[hottest] ? function : hottest;
    }
    struct hotspot hotspot = {0};
    if (hottest)
        hotspot = (struct hotspot){tree->functions.items[hottest].name,
                                   100.0 * (double)us[hottest] / (double)total_us};
    free(us);
    return hotspot;
}

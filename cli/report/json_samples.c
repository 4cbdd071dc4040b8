#include <inttypes.h>
#include <math.h>

#include "analysis/model/sample_sums.h"
#include "analysis/wording/sample_warnings.h"
#include "cli/report/json.h"
#include "cli/tables/ranking.h"
#include "common/stacks/function_times.h"
#include "common/util/checked_alloc.h"

enum {
    FUNCTIONS_LISTED = 5000 /* `export functions` has them all */
};

static json_t *json_us(uint64_t us)
{
    return json_ms(us * NS_PER_US);
}

static json_t *json_string_or_null(const char *string)
{
    return *string ? json_string(string) : json_null();
}

static json_t *ends_json(const uint64_t counts[STACK_END_COUNT])
{
    static const char *const names[STACK_END_COUNT] = {"root",     "copy",      "jit",  "no_rule",
                                                       "register", "no_module", "depth"};
    json_t *object = json_object();
    for (int end = 0; end < STACK_END_COUNT; end++)
        json_put(object, names[end], json_count(counts[end]));
    return object;
}

static json_t *threads_json(const struct samples *samples, const struct sample_sums *sums)
{
    const struct call_tree *tree = samples_tree(samples);
    ranking order = rank_running(sums->threads, 1, tree->threads.count);
    json_t *array = json_array();
    ARRAY_FOR_EACH (ranked, &order) {
        struct sampled_time time = sums->threads[ranked->index];
        if (sampled_time_us(time) == 0)
            continue;
        const struct tree_thread *thread = &tree->threads.items[ranked->index];
        struct stack_quality quality = samples_stack_quality(samples, (uint32_t)ranked->index);
        json_push(array, json_pack("{so ss so so so so so}", "tid", json_count(thread->tid), "name",
                                   thread->name, "running_ms", json_us(time.running_us),
                                   "blocked_ms", json_us(time.blocked_us), "running_stacks",
                                   ends_json(quality.ends[SAMPLE_RUNNING]), "blocked_stacks",
                                   ends_json(quality.ends[SAMPLE_BLOCKED]), "guessed",
                                   json_count(quality.guessed)));
    }
    ARRAY_FINISH(&order);
    return array;
}

static json_t *unsampled_json(const struct sample_summary *summary)
{
    json_t *array = json_array();
    for (size_t i = 0; i < summary->unsampled_count; i++) {
        const struct unsampled_thread *thread = &summary->unsampled[i];
        json_push(array, json_pack("{so ss so ss}", "tid", json_count(thread->tid), "name",
                                   thread->name, "running_ms", json_ms(thread->running_ns),
                                   "reason", unsampled_reason_name(thread->reason)));
    }
    return array;
}

static json_t *summary_json(const struct sample_summary *summary)
{
    json_t *object = json_object();
    json_put(object, "source", json_string(sample_source_name(summary->source)));
    json_put(object, "hz", json_figure(summary->achieved_hz > 0 ? summary->achieved_hz : NAN));
    json_put(object, "asked_hz", json_figure(summary->asked_hz));
    json_put(object, "count", json_count(summary->counts[SAMPLE_RUNNING]));
    json_put(object, "lost", json_count(summary->lost));
    json_put(object, "stall_ms", json_us(summary->stall_us));
    json_put(object, "unsampled", unsampled_json(summary));
    return object;
}

static json_t *function_json(const struct call_tree *tree, const struct function_time *row)
{
    const struct tree_thread *thread = &tree->threads.items[row->thread];
    const struct tree_function *function = &tree->functions.items[row->function];
    json_t *object = json_pack(
        "{ss so ss ss so so so so}", "thread", thread->name, "tid", json_count(thread->tid), "name",
        function->name, "module", tree->modules.items[function->module].name, "self_ms",
        json_us(sampled_time_us(row->self)), "total_ms", json_us(sampled_time_us(row->total)),
        "self_running_ms", json_us(row->self.running_us), "total_running_ms",
        json_us(row->total.running_us));
    if (row->kernel_us) {
        json_put(object, "kernel_ms", json_us(row->kernel_us));
        json_put(object, "kernel_estimated_ms", json_us(row->estimated_us));
    }
    if (!row->is_called)
        json_put(object, "inlined", json_true());
    return object;
}

/* The least total time of a row that is listed. */
static double find_threshold(const struct function_times *times)
{
    if (times->rows.count <= FUNCTIONS_LISTED)
        return 0;
    ranking order = {0};
    for (size_t i = 0; i < times->rows.count; i++)
        ranking_add(&order, i, (double)sampled_time_us(times->rows.items[i].total));
    ranking_sort(&order);
    double threshold = order.items[FUNCTIONS_LISTED].figure + 1;
    ARRAY_FINISH(&order);
    return threshold;
}

static json_t *functions_json(const struct call_tree *tree, json_t *summary)
{
    struct function_times times;
    CHECK_ALLOC(function_times_init(&times, tree, &(struct tree_filter){0}));
    double threshold = find_threshold(&times);
    json_t *array = json_array();
    ARRAY_FOR_EACH (row, &times.rows) {
        if ((double)sampled_time_us(row->total) >= threshold)
            json_push(array, function_json(tree, row));
    }
    json_put(summary, "functions_left_out", json_count(times.rows.count - json_array_size(array)));
    function_times_finish(&times);
    return array;
}

static json_t *modules_json(const struct call_tree *tree, const struct sample_sums *sums)
{
    ranking order = rank_running(sums->modules, 1, tree->modules.count);
    json_t *array = json_array();
    ARRAY_FOR_EACH (ranked, &order) {
        const struct tree_module *module = &tree->modules.items[ranked->index];
        struct sampled_time time = sums->modules[ranked->index];
        json_push(array,
                  json_pack("{ss ss so so so}", "name", module->name, "path", module->path,
                            "build_id", json_string_or_null(module->build_id), "running_ms",
                            json_us(time.running_us), "blocked_ms", json_us(time.blocked_us)));
    }
    ARRAY_FINISH(&order);
    return array;
}

void report_json_add_samples(json_t *report, const struct profile *profile)
{
    struct sample_summary summary = samples_summary(profile->samples);
    json_t *object = summary.has_run ? summary_json(&summary) : json_null();
    json_put(report, "samples", object);
    if (!summary.has_run)
        return;

    const struct call_tree *tree = samples_tree(profile->samples);
    struct sample_sums sums;
    sample_sums_init(&sums, tree);
    json_put(object, "threads", threads_json(profile->samples, &sums));
    json_put(report, "functions", functions_json(tree, object));
    json_put(report, "modules", modules_json(tree, &sums));
    sample_sums_finish(&sums);
}

json_t *report_json_leaves(const struct profile *profile, size_t count)
{
    if (!samples_summary(profile->samples).has_run)
        return json_null();
    const struct call_tree *tree = samples_tree(profile->samples);
    struct hot_addresses hottest = samples_hottest_addresses(profile->samples, count);
    json_t *array = json_array();
    ARRAY_FOR_EACH (address, &hottest.addresses) {
        struct formatted offset = format_text("0x%" PRIx64, address->offset);
        json_t *leaf =
            json_pack("{ss ss ss so}", "module", tree->modules.items[address->module].name,
                      "offset", offset.text, "name", tree->functions.items[address->function].name,
                      "ms", json_us(address->running_us));
        report_json_put_line(leaf, address->at);
        json_push(array, leaf);
    }
    ARRAY_FINISH(&hottest.addresses);
    return array;
}

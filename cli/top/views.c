#include "cli/top/views.h"

#include <string.h>

#include "cli/tables/draw_rows.h"
#include "cli/tables/hitch_rows.h"
#include "cli/tables/mark_rows.h"
#include "cli/tables/ranking.h"
#include "cli/tables/stage_rows.h"
#include "cli/top/callers_view.h"
#include "cli/top/counters_view.h"
#include "cli/top/path_view.h"
#include "cli/ui/format.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

enum {
    FIGURE_WIDTH = 10,
    FUNCTIONS_LISTED = 30,
    HITCHES_LISTED = 200,
};

static struct section timed_section(const char *title, const char *counted, enum style bar)
{
    return (struct section){
        title, NULL, {"ms/s", "ms/frame", counted, counted ? "us each" : NULL}, FIGURE_WIDTH, bar};
}

static struct row timed_row(const struct cost_row *cost)
{
    return (struct row){
        cost->name,
        .figures = {cost->ms_per_second, cost->ms_per_frame, cost->count_per_second, cost->us_each},
        .share = cost->ms_per_second / 1000, .rate = cost->count_per_second,
        .sampled = cost->sampled};
}

static int compare_stages(const void *a, const void *b)
{
    return COMPARE(((const struct cost_row *)a)->index, ((const struct cost_row *)b)->index);
}

static void add_app(const struct thread_stages *rows, const struct cost_row *app,
                    struct listing *listing)
{
    struct app_rows parts = app_rows_of(app);
    for (size_t i = 0; i < parts.count; i++) {
        struct row row = timed_row(&parts.items[i]);
        row.share = i ? 0 : row.share;
        listing_add_row(listing, row);
    }
    ARRAY_FOR_EACH (rule, &rows->rules)
        listing_add_row(listing, timed_row(rule));
}

/* A stage that was ever used keeps its row, so that the others stay in their places. */
static void add_thread(const struct period *period, uint32_t thread, struct listing *listing)
{
    struct thread_times times = thread_times_of(period, thread);
    if (times.sum.time.wall_ns == 0)
        return;
    struct thread_stages rows = thread_stages_of(period, &times);
    const struct call_sum *totals = period->profile->cpu.threads.items[thread].total.stages;
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++) {
        const struct call_sum *sum = &times.sum.stages[stage];
        if (totals[stage].count && sum->count == 0 && sum->self_ns == 0)
            rows.stages.items[rows.stages.count++] =
                cost_row_of(period, stage_name(stage), stage, (struct amount){0});
    }
    ARRAY_SORT(&rows.stages, compare_stages);

    struct section section =
        timed_section(profile_thread_label(period->profile, thread), "calls/s", STYLE_CPU);
    section.remark = listing_text(listing, "running %s", format_percent(rows.running_share).text);
    listing_add_section(listing, section);
    ARRAY_FOR_EACH (stage, &rows.stages) {
        if (stage->index == STAGE_APP)
            add_app(&rows, stage, listing);
        else
            listing_add_row(listing, timed_row(stage));
    }
}

static void add_draws(const struct period *period, struct listing *listing)
{
    struct draw_rows rows = draw_rows_of(period);
    if (!run_info_counts_draws(&period->profile->run))
        listing_add_section(listing,
                            (struct section){"Per draw", .empty = "Not measured with --flight."});
    if (rows.count == 0)
        return;
    const char *whole = listing_text(listing, "%s us in calls",
                                     format_marked(rows.whole.us, rows.whole.sampled).text);
    listing_add_section(
        listing,
        (struct section){"Per draw", whole, {"us", "calls", "lead-in"}, FIGURE_WIDTH, STYLE_CPU});
    ARRAY_FOR_EACH (row, &rows)
        listing_add_row(listing,
                        (struct row){stage_name(row->stage),
                                     .figures = {row->us, row->calls, row->lead_in_us},
                                     .share = row->us / rows.whole.us, .sampled = row->sampled});

    struct draw_rule_rows rules = draw_rule_rows_of(period, rows.draws);
    if (rules.count == 0)
        return;
    const char *preset = samples_chosen_preset(period->profile->samples);
    const char *remark = listing_text(listing, "running outside calls%s%s",
                                      preset ? ", by the preset " : "", preset ? preset : "");
    listing_add_section(listing,
                        (struct section){"Per draw", remark, {"us"}, FIGURE_WIDTH, STYLE_CPU});
    ARRAY_FOR_EACH (rule, &rules)
        listing_add_row(listing,
                        (struct row){rule->name, .figures = {rule->us},
                                     .share = rule->us / rules.claimed_us, .sampled = true});
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct row *)a)->name, ((const struct row *)b)->name);
}

/* A section with all rows of one kind, by name. */
static void add_costs(const struct period *period, enum series_kind kind, struct section section,
                      struct listing *listing)
{
    listing_add_section(listing, section);
    cost_rows costs = cost_rows_of(period, kind);
    ARRAY_FOR_EACH (cost, &costs) {
        struct row row = timed_row(cost);
        if (kind == SERIES_PIPELINE) {
            const char *hash = listing_text(listing, "%s", format_hash(cost->hash).text);
            row.remark = row.name[0] ? hash : NULL;
            row.name = row.name[0] ? row.name : hash;
        }
        listing_add_row(listing, row);
    }
    ARRAY_FINISH(&costs);
    ARRAY_SORT(&listing->sections.items[listing->sections.count - 1].rows, compare_names);
}

static void fill_stages(const struct period *period, struct listing *listing)
{
    ranking order = rank_threads(&period->profile->cpu, SCOPE_ALL);
    size_t sections = listing->sections.count;
    ARRAY_FOR_EACH (ranked, &order)
        add_thread(period, (uint32_t)ranked->index, listing);
    ARRAY_FINISH(&order);
    if (listing->sections.count == sections)
        listing_add_section(listing,
                            (struct section){"Stages", .empty = "No thread called the API."});
    add_draws(period, listing);
    if (period->profile->zones.nodes.count > 0)
        add_costs(period, SERIES_ZONE, timed_section("Zones, own time", "count/s", STYLE_CPU),
                  listing);
}

static void fill_calls(const struct period *period, struct listing *listing)
{
    struct section calls = timed_section("Calls", "calls/s", STYLE_CPU);
    calls.empty = "No thread called the API.";
    if (period->profile->run.tier.unwrapped_stages)
        calls.remark = "only those that --flight wraps";
    add_costs(period, SERIES_CALL, calls, listing);
}

static void fill_gpu(const struct period *period, struct listing *listing)
{
    const struct gpu_detail *detail = &period->profile->detail;
    struct section passes = timed_section("Passes", "count/s", STYLE_GPU);
    passes.empty = "Not measured: no GPU work was timed.";
    add_costs(period, SERIES_PASS, passes, listing);
    struct section pipelines = timed_section("Pipelines", "draws/s", STYLE_GPU);
    pipelines.empty = "Not measured: run with --gpu draw.";
    if (detail->has_draws && !detail->draws_are_trusted)
        pipelines.remark = "untrustworthy on this driver";
    add_costs(period, SERIES_PIPELINE, pipelines, listing);
}

static void add_functions(const struct period *period, const struct ranked *thread,
                          cost_rows *functions, struct listing *listing)
{
    struct section section = timed_section(
        profile_sampled_thread_label(period->profile, thread->index), NULL, STYLE_CPU);
    section.remark = listing_text(listing, "own running time, of %s ms/s",
                                  format_figure(ratio_of(thread->figure, period->seconds)).text);
    listing_add_section(listing, section);
    cost_rows_sort(functions->items, functions->count);
    for (size_t i = 0; i < MIN(functions->count, FUNCTIONS_LISTED); i++) {
        const struct cost_row *function = &functions->items[i];
        const struct series *series = &period->deltas->series.items[function->index];
        struct series_names names = series_names_of(series, period->profile);
        struct row row = timed_row(function);
        row.key = function_key(series->thread, series->index);
        row.remark = strstr(names.name, names.module) == names.name ? NULL : names.module;
        row.share = function->ms / thread->figure;
        listing_add_row(listing, row);
    }
}

static void fill_functions(const struct period *period, struct listing *listing)
{
    ranking threads = {0};
    ARRAY(cost_rows) functions = {0}; /* by thread */
    cost_rows all = cost_rows_of(period, SERIES_FUNCTION);
    ARRAY_FOR_EACH (function, &all) {
        if (function->ms == 0)
            continue;
        uint32_t index = period->deltas->series.items[function->index].thread;
        cost_rows *of_thread = CHECK_ALLOC(ARRAY_AT(&functions, index));
        CHECK_ALLOC(ARRAY_PUSH(of_thread, *function));
        struct ranked *thread = CHECK_ALLOC(ARRAY_AT(&threads, index));
        *thread = (struct ranked){index, thread->figure + function->ms};
    }
    ARRAY_FINISH(&all);

    ranking_sort(&threads);
    ARRAY_FOR_EACH (thread, &threads) {
        if (thread->figure > 0)
            add_functions(period, thread, CHECK_ALLOC(ARRAY_AT(&functions, thread->index)),
                          listing);
    }
    if (functions.count == 0)
        listing_add_section(
            listing, (struct section){"Functions",
                                      .empty = samples_summary(period->profile->samples).has_run
                                                   ? "No running thread was sampled in this time."
                                                   : "Not measured: the sampler did not run."});
    ARRAY_FOR_EACH (of_thread, &functions)
        ARRAY_FINISH(of_thread);
    ARRAY_FINISH(&functions);
    ARRAY_FINISH(&threads);
}

static void add_hitch(const struct profile *profile, const struct hitch *hitch,
                      struct listing *listing)
{
    struct formatted time = hitch_time_of_day(profile, hitch);
    listing_add_row(
        listing,
        (struct row){
            listing_text(listing, "%s%sframe %s: %s", time.text, time.text[0] ? "  " : "",
                         format_count((double)hitch->frame).text, cause_name(hitch->cause)),
            .paragraph = listing_text(listing, "%s", hitch->evidence),
            .figures = {hitch->ms, hitch->usual_ms, (double)hitch_time_ns(hitch) / NS_PER_S},
        });
}

static void add_marks(const struct period *period, struct listing *listing)
{
    const struct profile *profile = period->profile;
    mark_rows rows = mark_rows_of(profile);
    while (rows.count > 0 && !period->is_whole &&
           rows.items[rows.count - 1].mark->time_ns > period->end_ns)
        rows.count--;
    if (rows.count > 0)
        listing_add_section(listing, (struct section){"Marks",
                                                      "the latest first; m steps through them",
                                                      {"at s"},
                                                      FIGURE_WIDTH});
    for (size_t i = rows.count; i-- > subtract_or_zero(rows.count, HITCHES_LISTED);) {
        const struct mark_row *row = &rows.items[i];
        struct formatted time = time_of_day(profile, row->mark->time_ns);
        listing_add_row(
            listing,
            (struct row){
                listing_text(listing, "%s%smark %zu%s%s", time.text, time.text[0] ? "  " : "",
                             row->number, row->mark->text[0] ? ": " : "", row->mark->text),
                .paragraph = listing_text(listing, "%s", mark_row_sentences(profile, row).text),
                .figures = {(double)row->mark->time_ns / NS_PER_S}});
    }
    ARRAY_FINISH(&rows);
}

/* The worst of the whole run in order of time, or the latest first up to the end of a window. */
static void fill_hitches(const struct period *period, struct listing *listing)
{
    add_marks(period, listing);
    const struct hitches *hitches = &period->profile->hitches;
    size_t count = 0;
    while (count < hitches->all.count && hitches->all.items[count].end_ns <= period->end_ns)
        count++;
    struct section section = {
        "Hitches", NULL, {"ms", "usual ms", "at s"}, FIGURE_WIDTH, .empty = "None so far."};
    if (count > HITCHES_LISTED)
        section.remark = listing_text(listing, "the %s %d of %zu",
                                      period->is_whole ? "worst" : "latest", HITCHES_LISTED, count);
    listing_add_section(listing, section);

    ranking order = rank_hitches(hitches, period->is_whole ? count : 0, HITCHES_LISTED);
    order_hitches_by_time(&order);
    for (size_t i = count; !period->is_whole && i-- > subtract_or_zero(count, HITCHES_LISTED);)
        ranking_add(&order, i, 0);
    ARRAY_FOR_EACH (ranked, &order)
        add_hitch(period->profile, &hitches->all.items[ranked->index], listing);
    ARRAY_FINISH(&order);
}

static void fill_notes(const struct period *period, struct listing *listing)
{
    listing_add_section(
        listing, (struct section){"Notes", "what is missing or estimated", .empty = "Nothing."});
    ARRAY_FOR_EACH (warning, &period->profile->warnings.strings)
        listing_add_row(listing, (struct row){*warning});
}

static const struct {
    const char *name;
    void (*fill)(const struct period *period, struct listing *listing);
} views[VIEW_COUNT] = {
    [VIEW_STAGES] = {"Stages", fill_stages},
    [VIEW_CALLS] = {"Calls", fill_calls},
    [VIEW_GPU] = {"GPU", fill_gpu},
    [VIEW_COUNTERS] = {"Counters", counters_view_fill},
    [VIEW_FUNCTIONS] = {"Functions", fill_functions},
    [VIEW_HITCHES] = {"Hitches", fill_hitches},
    [VIEW_NOTES] = {"Notes", fill_notes},
    [VIEW_PATH] = {"Path", path_view_fill},
};

const char *view_name(enum view view)
{
    return views[view].name;
}

void view_fill(enum view view, const struct period *period, struct listing *listing)
{
    if (period->gap && view != VIEW_HITCHES && view != VIEW_NOTES)
        listing_add_section(
            listing, (struct section){views[view].name, .empty = period->gap->reason == GAP_PAUSED
                                                                     ? "Not recorded."
                                                                     : "Not kept."});
    else
        views[view].fill(period, listing);
}

void view_fill_all_counters(const struct period *period, struct listing *listing)
{
    counters_view_fill(period, listing);
    fill_calls(period, listing);
    fill_gpu(period, listing);
    ARRAY_FOR_EACH (section, &listing->sections) {
        ARRAY_FOR_EACH (row, &section->rows)
            row->figures[0] = row->rate;
    }
}

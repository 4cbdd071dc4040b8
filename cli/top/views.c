#include "cli/top/views.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/tables/ranking.h"
#include "cli/ui/format.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

enum {
    FIGURE_WIDTH = 10,
    COUNTER_WIDTH = 16,
    FUNCTIONS_LISTED = 30,
    HITCHES_LISTED = 200,
};

static struct section timed_section(const char *title, const char *counted, enum style bar)
{
    return (struct section){
        title, NULL, {"ms/s", "ms/frame", counted, counted ? "us each" : NULL}, FIGURE_WIDTH, bar};
}

static struct row timed_row(const struct period *period, const char *name, struct amount amount)
{
    double ms_per_second = ratio_of(amount.ms, period->seconds);
    double rate = ratio_of(amount.count, period->seconds);
    return (struct row){name,
                        .figures = {ms_per_second, ratio_of(amount.ms, (double)period->frame_count),
                                    rate, ratio_of(amount.ms * 1000, amount.count)},
                        .share = ms_per_second / 1000, .rate = rate};
}

static struct amount amount_of(const struct period *period, const struct series *account)
{
    return period->amounts[account - period->ledger->series.items];
}

/* For each thread, whether it used light zones. The caller frees it. */
static bool *find_light_threads(const struct period *period)
{
    const struct cpu_profile *cpu = &period->profile->cpu;
    const struct window *first = &cpu->windows.items[period->first_window];
    const struct window *last = first + period->window_count - 1;
    bool *is_light = CHECK_ALLOC(calloc(cpu->threads.count + 1, sizeof *is_light));
    for (size_t i = first->first_thread; i < last->first_thread + last->thread_count; i++)
        is_light[cpu->window_threads.items[i].thread] |= cpu->window_threads.items[i].time.light;
    return is_light;
}

static void add_app(const struct period *period, uint32_t thread, bool is_light, double ms,
                    struct listing *listing)
{
    const struct profile *profile = period->profile;
    struct rule_stage_time claims[STAGE_RULES_MAX_STAGES];
    size_t count = samples_rule_stages(profile->samples, profile->cpu.threads.items[thread].tid,
                                       period->start_ns, period->end_ns,
                                       whole_number_of(ms * NS_PER_MS), claims);
    for (size_t i = 0; i < count; i++)
        ms = MAX(ms - ms_of(claims[i].ns), 0);
    struct row app = timed_row(period, stage_name(STAGE_APP), (struct amount){NAN, ms});
    app.sampled = count > 0 || is_light;
    listing_add_row(listing, app);
    for (size_t i = 0; i < count; i++) {
        struct row row =
            timed_row(period, claims[i].name, (struct amount){NAN, ms_of(claims[i].ns)});
        row.sampled = true;
        listing_add_row(listing, row);
    }
}

static void add_thread(const struct period *period, uint32_t index, bool is_light,
                       struct listing *listing)
{
    const struct series *running = interval_deltas_find(period->ledger, SERIES_RUNNING, 0, index);
    double wall_ms = 0, running_ms = running ? amount_of(period, running).ms : NAN;
    struct amount stages[STAGE_COUNT] = {0};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        const struct series *account =
            interval_deltas_find(period->ledger, SERIES_STAGE, stage, index);
        if (account)
            stages[stage] = amount_of(period, account);
        wall_ms += stages[stage].ms;
    }
    if (wall_ms == 0)
        return;

    const struct cpu_thread *thread = &period->profile->cpu.threads.items[index];
    struct section section = timed_section(thread->name, "calls/s", STYLE_CPU);
    section.remark = listing_text(listing, "running %s", format_percent(running_ms / wall_ms).text);
    listing_add_section(listing, section);
    add_app(period, index, is_light, stages[STAGE_APP].ms, listing);
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++) {
        struct row row = timed_row(period, stage_name(stage), stages[stage]);
        row.sampled = is_light && !stage_is_slow(stage);
        if (thread->total.stages[stage].count || stages[stage].ms > 0)
            listing_add_row(listing, row);
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct row *)a)->name, ((const struct row *)b)->name);
}

/* A section with a row for each account of one kind, by name. */
static void add_accounts(const struct period *period, enum series_kind kind, struct section section,
                         struct listing *listing)
{
    const struct profile *profile = period->profile;
    listing_add_section(listing, section);
    ARRAY_FOR_EACH (account, &period->ledger->series) {
        if (account->kind != kind)
            continue;
        struct row row =
            timed_row(period, series_names_of(account, profile).name, amount_of(period, account));
        if (kind == SERIES_CALL)
            row.sampled = profile->cpu.commands.items[account->index].sum.sampled;
        if (kind == SERIES_ZONE)
            row.sampled = profile->zones.nodes.items[account->index].sampled_api_ns > 0;
        if (kind == SERIES_PIPELINE) {
            const char *hash = listing_text(
                listing, "%s",
                format_hash(profile->detail.pipelines.items[account->index].hash).text);
            row.remark = row.name[0] ? hash : NULL;
            row.name = row.name[0] ? row.name : hash;
        }
        listing_add_row(listing, row);
    }
    ARRAY_SORT(&listing->sections.items[listing->sections.count - 1].rows, compare_names);
}

static void fill_stages(const struct period *period, struct listing *listing)
{
    ranking order = rank_threads(&period->profile->cpu);
    size_t sections = listing->sections.count;
    bool *is_light = find_light_threads(period);
    ARRAY_FOR_EACH (ranked, &order)
        add_thread(period, (uint32_t)ranked->index, is_light[ranked->index], listing);
    free(is_light);
    ARRAY_FINISH(&order);
    if (listing->sections.count == sections)
        listing_add_section(listing,
                            (struct section){"Stages", .empty = "No thread called the API."});
    if (period->profile->zones.nodes.count > 0)
        add_accounts(period, SERIES_ZONE, timed_section("Zones, own time", "count/s", STYLE_CPU),
                     listing);
}

static void fill_calls(const struct period *period, struct listing *listing)
{
    struct section calls = timed_section("Calls", "calls/s", STYLE_CPU);
    calls.empty = "No thread called the API.";
    add_accounts(period, SERIES_CALL, calls, listing);
}

static void fill_gpu(const struct period *period, struct listing *listing)
{
    const struct gpu_detail *detail = &period->profile->detail;
    struct section passes = timed_section("Passes", "count/s", STYLE_GPU);
    passes.empty = "Not measured: no GPU work was timed.";
    add_accounts(period, SERIES_PASS, passes, listing);
    struct section pipelines = timed_section("Pipelines", "draws/s", STYLE_GPU);
    pipelines.empty = "Not measured: run with --gpu draw.";
    if (detail->has_draws && !detail->draws_are_trusted)
        pipelines.remark = "untrustworthy on this driver";
    add_accounts(period, SERIES_PIPELINE, pipelines, listing);
}

static struct section counter_section(const char *title)
{
    return (struct section){title, NULL, {"per second", "per frame"}, COUNTER_WIDTH};
}

static void add_counter(const struct period *period, const char *name, uint64_t amount,
                        struct listing *listing)
{
    double count = amount == NOT_MEASURED ? NAN : (double)amount;
    double rate = ratio_of(count, period->seconds);
    listing_add_row(
        listing, (struct row){name, .figures = {rate, ratio_of(count, (double)period->frame_count)},
                              .rate = rate});
}

static void add_work_counters(const struct period *period, struct listing *listing)
{
    const struct cpu_profile *cpu = &period->profile->cpu;
    const struct window *first = &cpu->windows.items[period->first_window];
    const struct window *last = first + period->window_count - 1;
    struct call_sum stages[STAGE_COUNT] = {0};
    uint64_t calls = 0, events[2] = {0};
    for (size_t i = first->first_thread; i < last->first_thread + last->thread_count; i++) {
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            const struct call_sum *part = &cpu->window_threads.items[i].stages[stage];
            stages[stage].count += part->count;
            stages[stage].bytes += part->bytes;
            calls += part->count;
        }
    }
    ARRAY_FOR_EACH (event, &period->profile->detail.events)
        events[event->first_use] +=
            event->time_ns >= period->start_ns && event->time_ns < period->end_ns;

    listing_add_section(listing, counter_section("Work"));
    add_counter(period, "API calls", calls, listing);
    add_counter(period, "draws", stages[STAGE_DRAW].count, listing);
    add_counter(period, "dispatches", stages[STAGE_DISPATCH].count, listing);
    add_counter(period, "submits", stages[STAGE_SUBMIT].count, listing);
    add_counter(period, "bytes uploaded", stages[STAGE_UPLOAD].bytes, listing);
    add_counter(period, "bytes read back", stages[STAGE_READBACK].bytes, listing);
    add_counter(period, "pipelines created", events[false], listing);
    add_counter(period, "pipelines first used", events[true], listing);
}

static void add_gpu_counters(const struct period *period, struct listing *listing)
{
    const struct gpu_detail *detail = &period->profile->detail;
    const struct counter_sum *counters =
        period->is_whole ? &detail->counters
                         : gpu_detail_window_counters(detail, period->first_window);
    struct section section = counter_section("Pipeline statistics");
    section.empty = detail->counters.passes ? "No pass was counted in this time."
                                            : "Not measured: run with --counters.";
    listing_add_section(listing, section);
    for (int i = 0; counters && counters->passes && i < COUNTER_COUNT; i++)
        add_counter(period, gpu_counter_name(i), counters->values[i], listing);
}

static void fill_counters(const struct period *period, struct listing *listing)
{
    add_work_counters(period, listing);
    add_gpu_counters(period, listing);
}

static void add_functions(const struct period *period, const struct ranked *thread,
                          ranking *functions, struct listing *listing)
{
    const struct call_tree *tree = samples_tree(period->profile->samples);
    struct section section =
        timed_section(tree->threads.items[thread->index].name, NULL, STYLE_CPU);
    section.remark = listing_text(listing, "own running time, of %s ms/s",
                                  format_figure(ratio_of(thread->figure, period->seconds)).text);
    listing_add_section(listing, section);
    ranking_sort(functions);
    functions->count = MIN(functions->count, FUNCTIONS_LISTED);
    ARRAY_FOR_EACH (ranked, functions) {
        const struct series *account = &period->ledger->series.items[ranked->index];
        struct series_names names = series_names_of(account, period->profile);
        struct row row = timed_row(period, names.name, amount_of(period, account));
        row.remark = strstr(names.name, names.module) == names.name ? NULL : names.module;
        row.share = ranked->figure / thread->figure;
        listing_add_row(listing, row);
    }
}

static void fill_functions(const struct period *period, struct listing *listing)
{
    ranking threads = {0};
    ARRAY(ranking) functions = {0}; /* by thread */
    ARRAY_FOR_EACH (account, &period->ledger->series) {
        double ms = amount_of(period, account).ms;
        if (account->kind != SERIES_FUNCTION || ms == 0)
            continue;
        ranking_add(CHECK_ALLOC(ARRAY_AT(&functions, account->thread)),
                    (size_t)(account - period->ledger->series.items), ms);
        struct ranked *thread = CHECK_ALLOC(ARRAY_AT(&threads, account->thread));
        *thread = (struct ranked){account->thread, thread->figure + ms};
    }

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

static void add_hitch(const struct hitch *hitch, struct listing *listing)
{
    char bytes[2048];
    struct text words = TEXT_IN(bytes);
    text_append(&words, "%s", hitch->evidence);
    if (hitch->function_count)
        text_append(&words, " Most grown: %s.", hitch->functions[0].name);
    listing_add_row(
        listing, (struct row){
                     listing_text(listing, "frame %s: %s", format_count((double)hitch->frame).text,
                                  cause_name(hitch->cause)),
                     .paragraph = listing_text(listing, "%s", bytes),
                     .figures = {hitch->ms, hitch->usual_ms, (double)hitch->end_ns / NS_PER_S},
                 });
}

/* The worst of the whole run, or the latest up to the end of a window. */
static void fill_hitches(const struct period *period, struct listing *listing)
{
    const struct hitches *hitches = &period->profile->hitches;
    ranking order = {0};
    for (size_t i = 0; i < hitches->all.count && hitches->all.items[i].end_ns <= period->end_ns;
         i++)
        ranking_add(&order, i, period->is_whole ? hitches->all.items[i].ms : (double)i);
    ranking_sort(&order);
    struct section section = {
        "Hitches", NULL, {"ms", "usual ms", "at s"}, FIGURE_WIDTH, .empty = "None so far."};
    if (order.count > HITCHES_LISTED)
        section.remark =
            listing_text(listing, "the %s %d of %zu", period->is_whole ? "worst" : "latest",
                         HITCHES_LISTED, order.count);
    listing_add_section(listing, section);
    for (size_t i = 0; i < MIN(order.count, HITCHES_LISTED); i++)
        add_hitch(&hitches->all.items[order.items[i].index], listing);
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
    [VIEW_COUNTERS] = {"Counters", fill_counters},
    [VIEW_FUNCTIONS] = {"Functions", fill_functions},
    [VIEW_HITCHES] = {"Hitches", fill_hitches},
    [VIEW_NOTES] = {"Notes", fill_notes},
};

const char *view_name(enum view view)
{
    return views[view].name;
}

void view_fill(enum view view, const struct period *period, struct listing *listing)
{
    views[view].fill(period, listing);
}

void view_fill_all_counters(const struct period *period, struct listing *listing)
{
    fill_counters(period, listing);
    fill_calls(period, listing);
    fill_gpu(period, listing);
    ARRAY_FOR_EACH (section, &listing->sections) {
        ARRAY_FOR_EACH (row, &section->rows)
            row->figures[0] = row->rate;
    }
}

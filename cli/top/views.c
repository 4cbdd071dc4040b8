#include "cli/top/views.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/model/checked_alloc.h"
#include "cli/tables/ranking.h"
#include "cli/ui/format.h"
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

static struct row timed_row(const struct stretch *stretch, const char *name, struct amount amount)
{
    double ms_per_second = ratio_of(amount.ms, stretch->seconds);
    double rate = ratio_of(amount.count, stretch->seconds);
    return (struct row){name,
                        .figures = {ms_per_second,
                                    ratio_of(amount.ms, (double)stretch->frame_count), rate,
                                    ratio_of(amount.ms * 1000, amount.count)},
                        .share = ms_per_second / 1000, .rate = rate};
}

static struct amount amount_of(const struct stretch *stretch, const struct ledger_account *account)
{
    return stretch->amounts[account - stretch->ledger->accounts.items];
}

/* For each thread, whether it used light zones. The caller frees it. */
static bool *find_light_threads(const struct stretch *stretch)
{
    const struct cpu_profile *cpu = &stretch->profile->cpu;
    const struct window *first = &cpu->windows.items[stretch->first_window];
    const struct window *last = first + stretch->window_count - 1;
    bool *is_light = MUST(calloc(cpu->threads.count + 1, sizeof *is_light));
    for (size_t i = first->first_thread; i < last->first_thread + last->thread_count; i++)
        is_light[cpu->window_threads.items[i].thread] |= cpu->window_threads.items[i].time.light;
    return is_light;
}

static void add_app(const struct stretch *stretch, uint32_t thread, bool is_light, double ms,
                    struct sheet *sheet)
{
    const struct profile *profile = stretch->profile;
    struct rule_stage_time claims[STAGE_RULES_MAX_STAGES];
    size_t count = samples_rule_stages(profile->samples, profile->cpu.threads.items[thread].tid,
                                       stretch->start_ns, stretch->end_ns,
                                       whole_number_of(ms * NS_PER_MS), claims);
    for (size_t i = 0; i < count; i++)
        ms = MAX(ms - ms_of(claims[i].ns), 0);
    struct row app = timed_row(stretch, stage_name(STAGE_APP), (struct amount){NAN, ms});
    app.sampled = count > 0 || is_light;
    sheet_add_row(sheet, app);
    for (size_t i = 0; i < count; i++) {
        struct row row =
            timed_row(stretch, claims[i].name, (struct amount){NAN, ms_of(claims[i].ns)});
        row.sampled = true;
        sheet_add_row(sheet, row);
    }
}

static void add_thread(const struct stretch *stretch, uint32_t place, bool is_light,
                       struct sheet *sheet)
{
    const struct ledger_account *running = ledger_find(stretch->ledger, LEDGER_RUNNING, 0, place);
    double wall_ms = 0, running_ms = running ? amount_of(stretch, running).ms : NAN;
    struct amount stages[STAGE_COUNT] = {0};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        const struct ledger_account *account =
            ledger_find(stretch->ledger, LEDGER_STAGE, stage, place);
        if (account)
            stages[stage] = amount_of(stretch, account);
        wall_ms += stages[stage].ms;
    }
    if (wall_ms == 0)
        return;

    const struct cpu_thread *thread = &stretch->profile->cpu.threads.items[place];
    struct section section = timed_section(thread->name, "calls/s", STYLE_CPU);
    section.remark = sheet_text(sheet, "running %s", format_percent(running_ms / wall_ms).text);
    sheet_add_section(sheet, section);
    add_app(stretch, place, is_light, stages[STAGE_APP].ms, sheet);
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++) {
        struct row row = timed_row(stretch, stage_name(stage), stages[stage]);
        row.sampled = is_light && !stage_is_slow(stage);
        if (thread->total.stages[stage].count || stages[stage].ms > 0)
            sheet_add_row(sheet, row);
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct row *)a)->name, ((const struct row *)b)->name);
}

/* A section with a row for each account of one kind, by name. */
static void add_accounts(const struct stretch *stretch, enum ledger_kind kind,
                         struct section section, struct sheet *sheet)
{
    const struct profile *profile = stretch->profile;
    sheet_add_section(sheet, section);
    ARRAY_FOR_EACH (account, &stretch->ledger->accounts) {
        if (account->kind != kind)
            continue;
        struct row row =
            timed_row(stretch, ledger_names_of(account, profile).name, amount_of(stretch, account));
        if (kind == LEDGER_CALL)
            row.sampled = profile->cpu.commands.items[account->place].sum.sampled;
        if (kind == LEDGER_ZONE)
            row.sampled = profile->zones.nodes.items[account->place].sampled_api_ns > 0;
        if (kind == LEDGER_PIPELINE) {
            const char *hash =
                sheet_text(sheet, "%s",
                           format_hash(profile->detail.pipelines.items[account->place].hash).text);
            row.remark = row.name[0] ? hash : NULL;
            row.name = row.name[0] ? row.name : hash;
        }
        sheet_add_row(sheet, row);
    }
    ARRAY_SORT(&sheet->sections.items[sheet->sections.count - 1].rows, compare_names);
}

static void fill_stages(const struct stretch *stretch, struct sheet *sheet)
{
    ranking order = rank_threads(&stretch->profile->cpu);
    size_t sections = sheet->sections.count;
    bool *is_light = find_light_threads(stretch);
    ARRAY_FOR_EACH (ranked, &order)
        add_thread(stretch, (uint32_t)ranked->place, is_light[ranked->place], sheet);
    free(is_light);
    ARRAY_FINISH(&order);
    if (sheet->sections.count == sections)
        sheet_add_section(sheet, (struct section){"Stages", .empty = "No thread called the API."});
    if (stretch->profile->zones.nodes.count > 0)
        add_accounts(stretch, LEDGER_ZONE, timed_section("Zones, own time", "count/s", STYLE_CPU),
                     sheet);
}

static void fill_calls(const struct stretch *stretch, struct sheet *sheet)
{
    struct section calls = timed_section("Calls", "calls/s", STYLE_CPU);
    calls.empty = "No thread called the API.";
    add_accounts(stretch, LEDGER_CALL, calls, sheet);
}

static void fill_gpu(const struct stretch *stretch, struct sheet *sheet)
{
    const struct gpu_detail *detail = &stretch->profile->detail;
    struct section passes = timed_section("Passes", "count/s", STYLE_GPU);
    passes.empty = "Not measured: no GPU work was timed.";
    add_accounts(stretch, LEDGER_PASS, passes, sheet);
    struct section pipelines = timed_section("Pipelines", "draws/s", STYLE_GPU);
    pipelines.empty = "Not measured: run with --gpu draw.";
    if (detail->has_draws && !detail->draws_are_trusted)
        pipelines.remark = "untrustworthy on this driver";
    add_accounts(stretch, LEDGER_PIPELINE, pipelines, sheet);
}

static struct section counter_section(const char *title)
{
    return (struct section){title, NULL, {"per second", "per frame"}, COUNTER_WIDTH};
}

static void add_counter(const struct stretch *stretch, const char *name, uint64_t amount,
                        struct sheet *sheet)
{
    double count = amount == NOT_MEASURED ? NAN : (double)amount;
    double rate = ratio_of(count, stretch->seconds);
    sheet_add_row(
        sheet, (struct row){name, .figures = {rate, ratio_of(count, (double)stretch->frame_count)},
                            .rate = rate});
}

static void add_work_counters(const struct stretch *stretch, struct sheet *sheet)
{
    const struct cpu_profile *cpu = &stretch->profile->cpu;
    const struct window *first = &cpu->windows.items[stretch->first_window];
    const struct window *last = first + stretch->window_count - 1;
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
    ARRAY_FOR_EACH (event, &stretch->profile->detail.events)
        events[event->first_use] +=
            event->time_ns >= stretch->start_ns && event->time_ns < stretch->end_ns;

    sheet_add_section(sheet, counter_section("Work"));
    add_counter(stretch, "API calls", calls, sheet);
    add_counter(stretch, "draws", stages[STAGE_DRAW].count, sheet);
    add_counter(stretch, "dispatches", stages[STAGE_DISPATCH].count, sheet);
    add_counter(stretch, "submits", stages[STAGE_SUBMIT].count, sheet);
    add_counter(stretch, "bytes uploaded", stages[STAGE_UPLOAD].bytes, sheet);
    add_counter(stretch, "bytes read back", stages[STAGE_READBACK].bytes, sheet);
    add_counter(stretch, "pipelines created", events[false], sheet);
    add_counter(stretch, "pipelines first used", events[true], sheet);
}

static void add_gpu_counters(const struct stretch *stretch, struct sheet *sheet)
{
    const struct gpu_detail *detail = &stretch->profile->detail;
    const struct counter_sum *counters =
        stretch->is_whole ? &detail->counters
                          : gpu_detail_window_counters(detail, stretch->first_window);
    struct section section = counter_section("Pipeline statistics");
    section.empty = detail->counters.passes ? "No pass was counted in this time."
                                            : "Not measured: run with --counters.";
    sheet_add_section(sheet, section);
    for (int i = 0; counters && counters->passes && i < COUNTER_COUNT; i++)
        add_counter(stretch, gpu_counter_name(i), counters->values[i], sheet);
}

static void fill_counters(const struct stretch *stretch, struct sheet *sheet)
{
    add_work_counters(stretch, sheet);
    add_gpu_counters(stretch, sheet);
}

static void add_functions(const struct stretch *stretch, const struct ranked *thread,
                          ranking *functions, struct sheet *sheet)
{
    const struct call_tree *tree = samples_tree(stretch->profile->samples);
    struct section section =
        timed_section(tree->threads.items[thread->place].name, NULL, STYLE_CPU);
    section.remark = sheet_text(sheet, "own running time, of %s ms/s",
                                format_figure(ratio_of(thread->figure, stretch->seconds)).text);
    sheet_add_section(sheet, section);
    ranking_sort(functions);
    functions->count = MIN(functions->count, FUNCTIONS_LISTED);
    ARRAY_FOR_EACH (ranked, functions) {
        const struct ledger_account *account = &stretch->ledger->accounts.items[ranked->place];
        struct ledger_names names = ledger_names_of(account, stretch->profile);
        struct row row = timed_row(stretch, names.name, amount_of(stretch, account));
        row.remark = strstr(names.name, names.module) == names.name ? NULL : names.module;
        row.share = ranked->figure / thread->figure;
        sheet_add_row(sheet, row);
    }
}

static void fill_functions(const struct stretch *stretch, struct sheet *sheet)
{
    ranking threads = {0};
    ARRAY(ranking) functions = {0}; /* by thread */
    ARRAY_FOR_EACH (account, &stretch->ledger->accounts) {
        double ms = amount_of(stretch, account).ms;
        if (account->kind != LEDGER_FUNCTION || ms == 0)
            continue;
        ranking_add(MUST(ARRAY_AT(&functions, account->thread)),
                    (size_t)(account - stretch->ledger->accounts.items), ms);
        struct ranked *thread = MUST(ARRAY_AT(&threads, account->thread));
        *thread = (struct ranked){account->thread, thread->figure + ms};
    }

    ranking_sort(&threads);
    ARRAY_FOR_EACH (thread, &threads) {
        if (thread->figure > 0)
            add_functions(stretch, thread, MUST(ARRAY_AT(&functions, thread->place)), sheet);
    }
    if (functions.count == 0)
        sheet_add_section(
            sheet, (struct section){"Functions",
                                    .empty = samples_summary(stretch->profile->samples).has_run
                                                 ? "No running thread was sampled in this time."
                                                 : "Not measured: the sampler did not run."});
    ARRAY_FOR_EACH (of_thread, &functions)
        ARRAY_FINISH(of_thread);
    ARRAY_FINISH(&functions);
    ARRAY_FINISH(&threads);
}

static void add_hitch(const struct hitch *hitch, struct sheet *sheet)
{
    char bytes[2048];
    struct text words = TEXT_IN(bytes);
    text_append(&words, "%s", hitch->evidence);
    if (hitch->function_count)
        text_append(&words, " Most grown: %s.", hitch->functions[0].name);
    sheet_add_row(sheet,
                  (struct row){
                      sheet_text(sheet, "frame %s: %s", format_count((double)hitch->frame).text,
                                 cause_name(hitch->cause)),
                      .paragraph = sheet_text(sheet, "%s", bytes),
                      .figures = {hitch->ms, hitch->usual_ms, (double)hitch->end_ns / NS_PER_S},
                  });
}

/* The worst of the whole run, or the latest up to the end of a window. */
static void fill_hitches(const struct stretch *stretch, struct sheet *sheet)
{
    const struct hitches *hitches = &stretch->profile->hitches;
    ranking order = {0};
    for (size_t i = 0; i < hitches->all.count && hitches->all.items[i].end_ns <= stretch->end_ns;
         i++)
        ranking_add(&order, i, stretch->is_whole ? hitches->all.items[i].ms : (double)i);
    ranking_sort(&order);
    struct section section = {
        "Hitches", NULL, {"ms", "usual ms", "at s"}, FIGURE_WIDTH, .empty = "None so far."};
    if (order.count > HITCHES_LISTED)
        section.remark =
            sheet_text(sheet, "the %s %d of %zu", stretch->is_whole ? "worst" : "latest",
                       HITCHES_LISTED, order.count);
    sheet_add_section(sheet, section);
    for (size_t i = 0; i < MIN(order.count, HITCHES_LISTED); i++)
        add_hitch(&hitches->all.items[order.items[i].place], sheet);
    ARRAY_FINISH(&order);
}

static void fill_notes(const struct stretch *stretch, struct sheet *sheet)
{
    sheet_add_section(
        sheet, (struct section){"Notes", "what is missing or estimated", .empty = "Nothing."});
    ARRAY_FOR_EACH (warning, &stretch->profile->warnings.strings)
        sheet_add_row(sheet, (struct row){*warning});
}

static const struct {
    const char *name;
    void (*fill)(const struct stretch *stretch, struct sheet *sheet);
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

void view_fill(enum view view, const struct stretch *stretch, struct sheet *sheet)
{
    views[view].fill(stretch, sheet);
}

void view_fill_all_counters(const struct stretch *stretch, struct sheet *sheet)
{
    fill_counters(stretch, sheet);
    fill_calls(stretch, sheet);
    fill_gpu(stretch, sheet);
    ARRAY_FOR_EACH (section, &sheet->sections) {
        ARRAY_FOR_EACH (row, &section->rows)
            row->figures[0] = row->rate;
    }
}

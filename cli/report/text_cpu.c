/* The text report's draws, threads, stages and calls. */

#include "analysis/wording/rule_text.h"
#include "cli/report/text.h"
#include "cli/tables/draw_rows.h"
#include "cli/tables/ranking.h"
#include "cli/tables/stage_rows.h"
#include "cli/ui/format.h"
#include "common/util/text.h"

enum {
    THREADS_SHOWN = 3,
    DRAW_STAGES_SHOWN = 5,
    DRAW_RULES_SHOWN = 10,
    STAGES_SHOWN = 3,
    PRESET_STAGES_SHOWN = 3,
    STAGES_IN_A_LINE = 3,
    RULES_IN_A_LINE = 5,
    OTHER_THREADS_SHOWN = 2,
    CALLS_SHOWN = 3
};

static struct formatted format_if(bool wanted, double value)
{
    return wanted ? format_figure(value) : (struct formatted){""};
}

static void print_chosen_preset(const struct profile *profile, struct printer *printer)
{
    char bytes[512];
    struct text words = TEXT_IN(bytes);
    say_chosen_preset(&words, profile->samples);
    if (words.length)
        print_sentence(printer, "  ", "%s", bytes);
}

static void print_draw_rules(const struct period *period, double draws, struct printer *printer)
{
    struct draw_rule_rows rows = draw_rule_rows_of(period, draws);
    if (rows.count == 0)
        return;
    double whole_us = rows.claimed_us + rows.rest_us;
    const char *preset = samples_chosen_preset(period->profile->samples);
    struct printer unsqueezed = {.everything = printer->everything};
    size_t shown = preset ? printer_rows(printer, rows.count, DRAW_STAGES_SHOWN)
                          : printer_rows(&unsqueezed, rows.count, DRAW_RULES_SHOWN);
    struct text_table table = table_with("nrl");
    TABLE_HEADING(&table,
                  format_text("running outside calls%s%s", preset ? ", by the preset " : "",
                              preset ? preset : "")
                      .text,
                  "us", "");
    for (const struct draw_rule_cost *row = rows.items; row < rows.items + shown; row++)
        TABLE_ROW(&table, row->name, format_marked(row->us, true).text,
                  format_bar(row->us / whole_us, 8).text);
    TABLE_ROW(&table, DRAW_REST_NAME, format_marked(rows.rest_us, true).text,
              format_bar(rows.rest_us / whole_us, 8).text);
    table_print(&table, printer);
    print_left_out(printer, rows.count - shown, "stages");
    if (!printer->everything && chosen_preset_lacks_symbols(period->profile->samples))
        print_chosen_preset(period->profile, printer);
}

bool report_text_has_own_rules(const struct profile *profile)
{
    return samples_tree(profile->samples)->rules->rules.count > 0 &&
           !samples_chosen_preset(profile->samples);
}

void report_text_draws(const struct profile *profile, struct printer *printer)
{
    struct period period = period_of_draws(profile);
    struct draw_rows rows = draw_rows_of(&period);
    if (!run_info_counts_draws(&profile->run))
        print_heading(printer, "Per draw", "not measured with --flight");
    if (rows.count == 0)
        return;
    const struct draw_cost *whole = &rows.whole;
    char bytes[256];
    struct text words = TEXT_IN(bytes);
    text_append(&words, "%s us in calls", format_marked(whole->us, whole->sampled).text);
    if (!isnan(whole->lead_in_us))
        text_append(&words, ", %s us before them (lead-in)",
                    format_marked(whole->lead_in_us, whole->lead_in_is_estimate).text);
    if (period.frame_count > 0)
        text_append(&words, "; %s draws a frame",
                    format_figure(period_shown_draws(&period) / period.frame_count).text);
    print_heading(printer, "Per draw", "%s%s", bytes, report_text_scope(&period));

    struct text_table table = table_with("nrlrr");
    TABLE_HEADING(&table, "stage", "us", "", "calls", "lead-in us");
    ARRAY_FOR_EACH (row, &rows)
        TABLE_ROW(&table, stage_name(row->stage), format_marked(row->us, row->sampled).text,
                  format_bar(ratio_of(row->us, whole->us), 8).text, format_figure(row->calls).text,
                  format_marked(row->lead_in_us, row->lead_in_is_estimate).text);
    table_print_first(&table, printer, DRAW_STAGES_SHOWN, "stages");
    print_draw_rules(&period, rows.draws, printer);
}

/* Of a part of `app`, only the mean by frame is known. */
static void add_stage(struct text_table *table, const struct cost_row *row, bool has_frames,
                      bool has_bar)
{
    const struct spread *frame_ms = has_frames ? row->frame_ms : NULL;
    bool is_timed = frame_ms && frame_ms->count > 0;
    TABLE_ROW(table, row->name, format_marked(row->ms_per_second, row->sampled).text,
              format_bar(has_bar ? row->ms_per_second / 1000 : 0, 4).text,
              format_if(row->index != STAGE_APP, row->count_per_second).text,
              format_if(frame_ms, is_timed ? frame_ms->min : NAN).text,
              format_if(has_frames, is_timed ? spread_mean(frame_ms) : row->ms_per_frame).text,
              format_if(frame_ms, is_timed ? frame_ms->max : NAN).text);
}

static void add_app(struct text_table *table, const struct thread_stages *rows, size_t rules_shown,
                    const struct cost_row *app, bool has_frames)
{
    for (size_t i = 0; i < rules_shown; i++)
        add_stage(table, &rows->rules.items[i], has_frames, true);
    struct app_rows parts = app_rows_of(app);
    for (size_t i = 0; i < parts.count; i++)
        add_stage(table, &parts.items[i], has_frames, i == 0);
}

static void print_thread(const struct period *period, const struct thread_times *times,
                         struct printer *printer)
{
    const struct profile *profile = period->profile;
    const struct cpu_thread *thread = &profile->cpu.threads.items[times->sum.thread];
    bool has_frames = profile->frames.time.ms.count > 0;
    struct thread_stages rows = thread_stages_of(period, times);
    print_heading(printer, thread->name, "thread %u: running %s, waiting for a core %s, blocked %s",
                  thread->tid, format_percent(rows.running_share).text,
                  format_percent(rows.runnable_share).text,
                  format_percent(rows.blocked_share).text);

    struct text_table table = table_with("nrlrRrr");
    TABLE_HEADING(&table, "stage", "ms/s", "", "calls/s", has_frames ? "ms/frame: min" : "",
                  has_frames ? "mean" : "", has_frames ? "max" : "");
    size_t shown = printer_rows(printer, rows.stages.count, STAGES_SHOWN);
    size_t rules_shown = samples_chosen_preset(profile->samples)
                             ? printer_rows(printer, rows.rules.count, PRESET_STAGES_SHOWN)
                             : rows.rules.count;
    size_t left_out = rows.rules.count - rules_shown;
    for (size_t i = 0; i < rows.stages.count; i++) {
        const struct cost_row *row = &rows.stages.items[i];
        if (row->index == STAGE_APP)
            add_app(&table, &rows, rules_shown, row, has_frames);
        else if (i < shown || row->index == STAGE_DRAW)
            add_stage(&table, row, has_frames, true);
        else
            left_out++;
    }
    table_print(&table, printer);
    print_left_out(printer, left_out, "stages");
    if (rows.rules.count > 0 && report_text_has_own_rules(profile))
        print_sentence(printer, "  ",
                       "~ sampled: stage rules split `app`, which keeps what they do not claim.");
    if (rows.rules.count > 0 && !run_info_counts_draws(&profile->run))
        print_sentence(printer, "  ",
                       "~ sampled: stacks tell the driver's time from the program's.");
    if (times->sum.time.light)
        print_sentence(printer, "  ",
                       "~ sampled: light zones count every call but time none "
                       "(--zones exact does).");
}

static void print_thread_briefly(const struct period *period, const struct thread_times *times,
                                 struct printer *printer)
{
    struct period life = period_of_thread(period, &times->sum);
    struct stage_rows rows = stage_rows_of(&life, times->sum.stages, NULL);
    ARRAY_FOR_EACH (row, &rows) {
        row->waiting_ms = ms_of(times->app_waiting_ns);
        if (row->index == STAGE_APP)
            *row = app_rows_of(row).items[0];
    }
    cost_rows_sort(rows.items, rows.count);
    char bytes[256];
    struct text stages = TEXT_IN(bytes);
    for (size_t i = 0; i < MIN(rows.count, STAGES_IN_A_LINE); i++)
        text_append(&stages, "%s %s %s", i ? "," : "", rows.items[i].name,
                    format_marked(rows.items[i].ms_per_second, rows.items[i].sampled).text);
    print_sentence(printer, "  ", "Also %s, running %s:%s ms/s.",
                   profile_thread_label(period->profile, times->sum.thread),
                   format_percent(period_share(&life, times->sum.time.running_ns)).text, bytes);
}

static void print_other_threads(const struct period *period, struct printer *printer)
{
    ranking order = rank_other_threads(period);
    for (size_t i = 0; i < printer_rows(printer, order.count, OTHER_THREADS_SHOWN); i++) {
        struct stage_rows rules = other_thread_rules(period, order.items[i].index);
        char bytes[4096];
        struct text stages = TEXT_IN(bytes);
        for (size_t j = 0; j < printer_rows(printer, rules.count, RULES_IN_A_LINE); j++)
            text_append(&stages, "%s %s %s", j ? "," : "", rules.items[j].name,
                        format_marked(rules.items[j].ms_per_second, true).text);
        print_sentence(printer, "  ", "Also %s, without API calls:%s ms/s.",
                       profile_sampled_thread_label(period->profile, order.items[i].index), bytes);
    }
    ARRAY_FINISH(&order);
}

void report_text_threads(const struct profile *profile, struct printer *printer)
{
    struct period period = period_of_steady_frames(profile);
    ranking order = rank_threads(&profile->cpu, period.scope);
    size_t shown = printer_rows(printer, order.count, THREADS_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        size_t index = order.items[i].index;
        struct thread_times times = thread_times_of(&period, index);
        if (i == 0 || printer->everything ||
            profile->cpu.threads.items[index].tid == profile->verdicts.run.tid)
            print_thread(&period, &times, printer);
        else
            print_thread_briefly(&period, &times, printer);
    }
    print_left_out(printer, order.count - shown, "threads");
    if (shown > 0) {
        print_other_threads(&period, printer);
        print_chosen_preset(profile, printer);
    }
    ARRAY_FINISH(&order);
}

static struct formatted format_longest_call(const struct period *period, size_t command)
{
    const struct slow_call_record *longest = NULL;
    ARRAY_FOR_EACH (call, &period->profile->cpu.slow_calls) {
        if (call->command == command && (!longest || call->duration_ns > longest->duration_ns) &&
            time_range_overlap_ns(period->range, call->start_ns,
                                  call->start_ns + call->duration_ns))
            longest = call;
    }
    if (!longest)
        return (struct formatted){""};
    return format_text("%s ms, frame %s",
                       format_marked(ms_of(longest->duration_ns), longest->sampled).text,
                       format_count((double)longest->frame).text);
}

void report_text_calls(const struct profile *profile, struct printer *printer)
{
    const struct cpu_profile *cpu = &profile->cpu;
    struct period period = period_of_steady_slices(profile);
    cost_rows rows = cost_rows_of(&period, SERIES_CALL);
    if (rows.count == 0)
        return;
    print_heading(printer, "Calls", "by time, over all threads%s", report_text_scope(&period));
    struct text_table table = table_with("nrrrR");
    TABLE_HEADING(&table, "command", "ms/s", "calls/s", "us each", "longest");
    size_t shown = printer_rows(printer, rows.count, CALLS_SHOWN);
    for (const struct cost_row *row = rows.items; row < rows.items + shown; row++)
        TABLE_ROW(&table, row->name, format_marked(row->ms_per_second, row->sampled).text,
                  format_figure(row->count_per_second).text, format_figure(row->us_each).text,
                  format_longest_call(&period, row->index).text);
    table_print(&table, printer);
    print_left_out(printer, rows.count - shown, "commands");
    ARRAY_FINISH(&rows);
    print_sentence(printer, "  ",
                   "Uploaded %s, read back %s in all; writes to mapped memory are not seen.",
                   format_bytes((double)cpu->stages[STAGE_UPLOAD].bytes).text,
                   format_bytes((double)cpu->stages[STAGE_READBACK].bytes).text);
}

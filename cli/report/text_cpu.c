/* The text report's threads, stages and calls. */

#include "cli/report/text.h"
#include "cli/tables/ranking.h"
#include "cli/tables/stage_rows.h"
#include "cli/ui/format.h"
#include "common/util/text.h"

enum {
    THREADS_SHOWN = 3,
    STAGES_SHOWN = 6,
    STAGES_IN_A_LINE = 3,
    CALLS_SHOWN = 3
};

static struct formatted format_if(bool wanted, double value)
{
    return wanted ? format_figure(value) : (struct formatted){""};
}

static void add_stage(struct text_table *table, const struct cpu_thread *thread,
                      const struct cost_row *row, bool has_frames)
{
    const struct spread *frame_ms = has_frames ? row->frame_ms : NULL;
    bool is_timed = frame_ms && frame_ms->count > 0, is_api = row->index != STAGE_APP;
    bool has_draws = is_api && thread->total.stages[STAGE_DRAW].count > 0;
    struct per_draw per_draw = per_draw_of(thread->total.stages, row->index);
    TABLE_ROW(table, row->name, format_marked(row->ms_per_second, row->sampled).text,
              format_bar(row->ms_per_second / 1000, 4).text,
              format_if(is_api, row->count_per_second).text,
              format_if(frame_ms, is_timed ? frame_ms->min : NAN).text,
              format_if(frame_ms, is_timed ? spread_mean(frame_ms) : NAN).text,
              format_if(frame_ms, is_timed ? frame_ms->max : NAN).text,
              format_if(has_draws, per_draw.calls).text, format_if(has_draws, per_draw.us).text,
              has_draws ? format_marked(per_draw.lead_in_us, per_draw.lead_in_is_estimate).text
                        : "");
}

static void print_thread(const struct period *run, const struct cpu_thread *thread,
                         struct printer *printer)
{
    bool has_frames = run->profile->frames.time.ms.count > 0;
    struct thread_stages rows = thread_stages_of(run, &thread->total);
    print_heading(printer, thread->name, "thread %u: running %s, waiting for a core %s, blocked %s",
                  thread->tid, format_percent(rows.running_share).text,
                  format_percent(rows.runnable_share).text,
                  format_percent(rows.blocked_share).text);

    bool draws = thread->total.stages[STAGE_DRAW].count > 0;
    struct text_table table = table_with("nrlrRrrRrr");
    if (has_frames || draws)
        TABLE_HEADING(&table, "", "", "", "", has_frames ? "ms" : "", has_frames ? "per" : "",
                      has_frames ? "frame" : "", draws ? "per" : "", draws ? "draw," : "",
                      draws ? "in us" : "");
    TABLE_HEADING(&table, "stage", "ms/s", "", "calls/s", has_frames ? "min" : "",
                  has_frames ? "mean" : "", has_frames ? "max" : "", draws ? "calls" : "",
                  draws ? "own" : "", draws ? "lead-in" : "");
    size_t shown = printer_rows(printer, rows.stages.count, STAGES_SHOWN), left_out = 0;
    for (size_t i = 0; i < rows.stages.count; i++) {
        const struct cost_row *row = &rows.stages.items[i];
        for (size_t k = 0; row->index == STAGE_APP && k < rows.rules.count; k++)
            add_stage(&table, thread, &rows.rules.items[k], has_frames);
        if (i < shown || row->index == STAGE_APP || row->index == STAGE_DRAW)
            add_stage(&table, thread, row, has_frames);
        else
            left_out++;
    }
    table_print(&table, printer);
    print_left_out(printer, left_out, "stages");
    if (rows.has_rules)
        print_sentence(printer, "  ",
                       "~ sampled: stage rules split `app`, which keeps time in the kernel and "
                       "time waiting for a core.");
    if (thread->total.time.light)
        print_sentence(printer, "  ",
                       "~ sampled: light zones count every call but time none "
                       "(--zones exact does).");
}

static void print_thread_briefly(const struct period *run, const struct cpu_thread *thread,
                                 struct printer *printer)
{
    struct period life = period_of_thread(run, &thread->total);
    struct stage_rows rows = stage_rows_of(&life, thread->total.stages, NULL);
    char bytes[256];
    struct text stages = TEXT_IN(bytes);
    for (size_t i = 0; i < MIN(rows.count, STAGES_IN_A_LINE); i++)
        text_append(&stages, "%s %s %s", i ? "," : "", rows.items[i].name,
                    format_marked(rows.items[i].ms_per_second, rows.items[i].sampled).text);
    print_sentence(printer, "  ", "Also %s, running %s:%s ms/s.", thread->name,
                   format_percent(period_share(&life, thread->total.time.running_ns)).text, bytes);
}

void report_text_threads(const struct period *run, struct printer *printer)
{
    const struct profile *profile = run->profile;
    ranking order = rank_threads(&profile->cpu);
    size_t shown = printer_rows(printer, order.count, THREADS_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        const struct cpu_thread *thread = &profile->cpu.threads.items[order.items[i].index];
        if (i == 0 || printer->everything || thread->tid == profile->verdicts.run.tid)
            print_thread(run, thread, printer);
        else
            print_thread_briefly(run, thread, printer);
    }
    print_left_out(printer, order.count - shown, "threads");
    ARRAY_FINISH(&order);
}

static struct formatted format_longest_call(const struct cpu_profile *cpu, size_t command)
{
    const struct slow_call_record *longest = NULL;
    ARRAY_FOR_EACH (call, &cpu->slow_calls) {
        if (call->command == command && (!longest || call->duration_ns > longest->duration_ns))
            longest = call;
    }
    if (!longest)
        return (struct formatted){""};
    return format_text("%s ms, frame %s",
                       format_marked(ms_of(longest->duration_ns), longest->sampled).text,
                       format_count((double)longest->frame).text);
}

void report_text_calls(const struct period *run, struct printer *printer)
{
    const struct cpu_profile *cpu = &run->profile->cpu;
    cost_rows rows = cost_rows_of(run, SERIES_CALL);
    if (rows.count == 0)
        return;
    print_heading(printer, "Calls", "by time, over all threads");
    struct text_table table = table_with("nrrrR");
    TABLE_HEADING(&table, "command", "ms/s", "calls", "us each", "longest");
    size_t shown = printer_rows(printer, rows.count, CALLS_SHOWN);
    for (const struct cost_row *row = rows.items; row < rows.items + shown; row++)
        TABLE_ROW(&table, row->name, format_marked(row->ms_per_second, row->sampled).text,
                  format_count(row->count).text, format_figure(row->us_each).text,
                  format_longest_call(cpu, row->index).text);
    table_print(&table, printer);
    print_left_out(printer, rows.count - shown, "commands");
    ARRAY_FINISH(&rows);
    print_sentence(printer, "  ",
                   "Uploaded %s, read back %s; writes to mapped memory are not seen.",
                   format_bytes((double)cpu->stages[STAGE_UPLOAD].bytes).text,
                   format_bytes((double)cpu->stages[STAGE_READBACK].bytes).text);
}

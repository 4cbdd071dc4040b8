/* The text report's threads, stages and calls. */
#include <math.h>

#include "cli/report/text.h"
#include "cli/tables/ranking.h"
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

/* Light zones have no lead-in. If most calls were exact, theirs stands for all. */
static struct formatted format_lead_in_us(const struct call_sum *sum, double draws)
{
    if (sum->lead_in_count * 2 < sum->count)
        return format_figure(NAN);
    double ms = ms_of(sum->lead_in_ns) * ratio_of((double)sum->count, (double)sum->lead_in_count);
    return format_marked(ms * 1000 / draws, sum->lead_in_count < sum->count);
}

static void add_stage(struct text_table *table, const struct cpu_thread *thread, enum stage stage,
                      bool has_frames)
{
    const struct call_sum *sum = &thread->total.stages[stage];
    const struct spread *frame_ms = &thread->frame_ms[stage];
    double seconds = (double)thread->total.time.wall_ns / NS_PER_S;
    double draws = (double)thread->total.stages[STAGE_DRAW].count;
    bool per_draw = draws > 0 && stage != STAGE_APP;
    double calls_per_second = (double)sum->count / seconds;
    TABLE_ROW(table, stage_name(stage),
              format_marked(ms_of(sum->self_ns) / seconds, sum->sampled).text,
              format_bar(ms_of(sum->self_ns) / seconds / 1000, 4).text,
              format_if(stage != STAGE_APP, calls_per_second).text,
              format_if(has_frames, frame_ms->count ? frame_ms->min : NAN).text,
              format_if(has_frames, spread_mean(frame_ms)).text,
              format_if(has_frames, frame_ms->count ? frame_ms->max : NAN).text,
              format_if(per_draw, ratio_of((double)sum->count, draws)).text,
              format_if(per_draw, ratio_of(ms_of(sum->self_ns) * 1000, draws)).text,
              per_draw ? format_lead_in_us(sum, draws).text : "");
}

/* Stage rules split `app`: each gets a row, and `app` keeps the rest. */
static void add_app(struct text_table *table, const struct profile *profile,
                    const struct cpu_thread *thread, bool has_frames)
{
    struct rule_stage_time parts[STAGE_RULES_MAX_STAGES + 1];
    uint64_t rest_ns = thread->total.stages[STAGE_APP].self_ns;
    size_t count =
        samples_rule_stages(profile->samples, thread->tid, 0, UINT64_MAX, rest_ns, parts);
    if (count == 0) {
        add_stage(table, thread, STAGE_APP, has_frames);
        return;
    }
    for (size_t i = 0; i < count; i++)
        rest_ns = subtract_or_zero(rest_ns, parts[i].ns);
    parts[count++] = (struct rule_stage_time){stage_name(STAGE_APP), rest_ns};

    for (size_t i = 0; i < count; i++) {
        double share = ratio_of((double)parts[i].ns, (double)thread->total.time.wall_ns);
        TABLE_ROW(table, parts[i].name, format_marked(1000 * share, true).text,
                  format_bar(share, 4).text, "", "", "", "", "", "", "");
    }
}

static void print_thread(const struct profile *profile, const struct cpu_thread *thread,
                         struct printer *printer)
{
    bool has_frames = profile->frames.time.ms.count > 0;
    const struct thread_time *time = &thread->total.time;
    double wall_ms = ms_of(time->wall_ns);
    print_heading(printer, thread->name, "thread %u: running %s, waiting for a core %s, blocked %s",
                  thread->tid, format_percent(ms_of(time->running_ns) / wall_ms).text,
                  format_percent(ms_of(time->runnable_ns) / wall_ms).text,
                  format_percent(ms_of(thread_time_blocked_ns(time)) / wall_ms).text);

    bool draws = thread->total.stages[STAGE_DRAW].count > 0;
    struct text_table table = table_with("nrlrRrrRrr");
    if (has_frames || draws)
        TABLE_HEADING(&table, "", "", "", "", has_frames ? "ms" : "", has_frames ? "per" : "",
                      has_frames ? "frame" : "", draws ? "per" : "", draws ? "draw," : "",
                      draws ? "in us" : "");
    TABLE_HEADING(&table, "stage", "ms/s", "", "calls/s", has_frames ? "min" : "",
                  has_frames ? "mean" : "", has_frames ? "max" : "", draws ? "calls" : "",
                  draws ? "own" : "", draws ? "lead-in" : "");
    ranking order = rank_stages(thread->total.stages);
    size_t shown = printer_rows(printer, order.count, STAGES_SHOWN), left_out = 0;
    for (size_t i = 0; i < order.count; i++) {
        if (order.items[i].index == STAGE_APP)
            add_app(&table, profile, thread, has_frames);
        else if (i < shown || order.items[i].index == STAGE_DRAW)
            add_stage(&table, thread, order.items[i].index, has_frames);
        else
            left_out++;
    }
    table_print(&table, printer);
    print_left_out(printer, left_out, "stages");
    ARRAY_FINISH(&order);
    struct rule_stage_time parts[STAGE_RULES_MAX_STAGES];
    if (samples_rule_stages(profile->samples, thread->tid, 0, UINT64_MAX, UINT64_MAX, parts))
        print_sentence(printer, "  ",
                       "~ sampled: stage rules split `app`, which keeps time in the kernel and "
                       "time waiting for a core.");
    if (time->light)
        print_sentence(printer, "  ",
                       "~ sampled: light zones count every call but time none "
                       "(--zones exact does).");
}

static void print_thread_briefly(const struct cpu_thread *thread, struct printer *printer)
{
    const struct thread_sum *total = &thread->total;
    double wall_ms = ms_of(total->time.wall_ns);
    char bytes[256];
    struct text stages = TEXT_IN(bytes);
    ranking order = rank_stages(total->stages);
    for (size_t i = 0; i < MIN(order.count, STAGES_IN_A_LINE); i++) {
        const struct call_sum *sum = &total->stages[order.items[i].index];
        text_append(&stages, "%s %s %s", i ? "," : "", stage_name(order.items[i].index),
                    format_marked(1000 * ms_of(sum->self_ns) / wall_ms, sum->sampled).text);
    }
    ARRAY_FINISH(&order);
    print_sentence(printer, "  ", "Also %s, running %s:%s ms/s.", thread->name,
                   format_percent(ms_of(total->time.running_ns) / wall_ms).text, bytes);
}

void report_text_threads(const struct profile *profile, struct printer *printer)
{
    ranking order = rank_threads(&profile->cpu);
    size_t shown = printer_rows(printer, order.count, THREADS_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        const struct cpu_thread *thread = &profile->cpu.threads.items[order.items[i].index];
        if (i == 0 || printer->everything || thread->tid == profile->verdicts.run.tid)
            print_thread(profile, thread, printer);
        else
            print_thread_briefly(thread, printer);
    }
    print_left_out(printer, order.count - shown, "threads");
    ARRAY_FINISH(&order);
}

static void print_bytes(const struct profile *profile, struct printer *printer)
{
    const struct call_sum *stages = profile->cpu.stages;
    print_sentence(printer, "  ",
                   "Uploaded %s, read back %s; writes to mapped memory are not seen.",
                   format_bytes((double)stages[STAGE_UPLOAD].bytes).text,
                   format_bytes((double)stages[STAGE_READBACK].bytes).text);
}

static struct formatted format_longest_call(const struct cpu_profile *cpu, uint32_t command)
{
    const struct slow_call_record *longest = NULL;
    ARRAY_FOR_EACH (call, &cpu->slow_calls) {
        if (call->command == command && (!longest || call->duration_ns > longest->duration_ns))
            longest = call;
    }
    struct formatted result;
    struct text text = TEXT_IN(result.text);
    if (longest)
        text_append(&text, "%s ms, frame %s",
                    format_marked(ms_of(longest->duration_ns), longest->sampled).text,
                    format_count((double)longest->frame).text);
    return result;
}

void report_text_calls(const struct profile *profile, struct printer *printer)
{
    const struct cpu_profile *cpu = &profile->cpu;
    ranking order = rank_commands(cpu);
    if (order.count == 0)
        return;
    print_heading(printer, "Calls", "by time, over all threads");
    struct text_table table = table_with("nrrrR");
    TABLE_HEADING(&table, "command", "ms/s", "calls", "us each", "longest");
    size_t shown = printer_rows(printer, order.count, CALLS_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        const struct cpu_command *command = &cpu->commands.items[order.items[i].index];
        double ms = ms_of(command->sum.self_ns);
        TABLE_ROW(&table, command->name,
                  format_marked(ratio_of(ms, profile_seconds(profile)), command->sum.sampled).text,
                  format_count((double)command->sum.count).text,
                  format_figure(ratio_of(ms * 1000, (double)command->sum.count)).text,
                  format_longest_call(cpu, (uint32_t)order.items[i].index).text);
    }
    table_print(&table, printer);
    print_left_out(printer, order.count - shown, "commands");
    print_bytes(profile, printer);
    ARRAY_FINISH(&order);
}

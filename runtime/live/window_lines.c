#include "runtime/live/window_lines.h"

#include <string.h>

#include "common/util/text.h"
#include "runtime/process/frame_counter.h"
#include "runtime/process/log.h"

#define SEPARATOR " | "
#define LEFT_OUT " .."

enum {
    LINE_SIZE = 1900
};

/* No character takes more columns than bytes. */
static void log_fitted(struct text *line)
{
    size_t room = log_room();
    if (line->length <= room) {
        log_line("%s", line->bytes);
        return;
    }
    size_t most = (size_t)subtract_or_zero(room, strlen(LEFT_OUT)), length = most;
    while (length > 0 && strncmp(line->bytes + length, SEPARATOR, strlen(SEPARATOR)) != 0)
        length--;
    /* Half a figure would be a wrong one. */
    for (; length == 0 && most > 0; most--)
        length = line->bytes[most] == ' ' ? most : 0;
    log_line("%.*s" LEFT_OUT, (int)length, line->bytes);
}

static double mean_ms(uint64_t ns, double divisor)
{
    return (double)ns / NS_PER_MS / divisor;
}

static void append_api_stages(struct text *line, const struct frame_stage *stages, double seconds)
{
    bool shown[STAGE_COUNT] = {[STAGE_APP] = true};
    for (;;) {
        int longest = STAGE_APP;
        for (int i = 0; i < STAGE_COUNT; i++) {
            if (!shown[i] && (stages[i].count || stages[i].self_ns) &&
                (longest == STAGE_APP || stages[i].self_ns > stages[longest].self_ns))
                longest = i;
        }
        if (longest == STAGE_APP)
            return;
        shown[longest] = true;

        const struct frame_stage *stage = &stages[longest];
        bool draws = longest == STAGE_DRAW;
        uint64_t count = draws ? draws_of(stage->count, stage->bytes) : stage->count;
        text_append(line, " | %s %.1f ms (%.0f/s)", stage_name(longest),
                    mean_ms(stage->self_ns, seconds), (double)count / seconds);
        if (stage->bytes && !draws)
            text_append(line, " %.1f MB", (double)stage->bytes / 1e6 / seconds);
    }
}

struct line_part {
    const char *name;
    uint64_t ns;
    bool sampled;
};

/* Without counts, so that a narrow line holds the stages that take most time. */
static void log_thread_briefly(const char *name, const struct thread_window *window,
                               const struct rule_stages *rules, double seconds)
{
    struct line_part parts[STAGE_COUNT + LIVE_RULE_STAGES];
    size_t count = 0;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (stage == STAGE_APP || window->stages[stage].count || window->stages[stage].self_ns)
            parts[count++] = (struct line_part){stage_name(stage), window->stages[stage].self_ns,
                                                window->light && !stage_is_slow(stage)};
    }
    for (const struct rule_stage *rule = rules->items; rule < rules->items + rules->count; rule++)
        parts[count++] = (struct line_part){rule->name, rule->ns, true};

    char bytes[LINE_SIZE];
    struct text line = TEXT_IN(bytes);
    text_append(&line, "%s, ms per second: ", name);
    for (const char *joint = ""; count > 0; joint = SEPARATOR) {
        struct line_part *longest = parts;
        for (struct line_part *part = parts; part < parts + count; part++)
            longest = part->ns > longest->ns ? part : longest;
        double ms = mean_ms(longest->ns, seconds);
        text_append(&line, "%s%s %s%.*f", joint, longest->name, longest->sampled ? "~" : "",
                    ms < 99.95, ms);
        *longest = parts[--count];
    }
    log_fitted(&line);
}

void window_lines_log_thread(const char *name, const struct thread_window *window,
                             const struct rule_stages *rules, double seconds)
{
    char bytes[LINE_SIZE];
    struct text line = TEXT_IN(bytes);
    text_append(&line, "%s per second: app %.1f ms", name,
                mean_ms(window->stages[STAGE_APP].self_ns, seconds));
    append_api_stages(&line, window->stages, seconds);
    if (window->light)
        text_append(&line, " | light zones: times are sampled");
    for (const struct rule_stage *rule = rules->items; rule < rules->items + rules->count; rule++)
        text_append(&line, " | %s %.1f ms (sampled)", rule->name, mean_ms(rule->ns, seconds));
    if (line.length <= log_room())
        log_line("%s", bytes);
    else
        log_thread_briefly(name, window, rules, seconds);
}

void window_lines_log_frames(const struct window_totals *totals, double seconds, uint64_t end_ns)
{
    char bytes[256];
    struct text line = TEXT_IN(bytes);
    text_append(&line, "%.1f fps", (double)totals->frame_count / seconds);
    if (totals->timed_count)
        text_append(&line, " | frame %.1f ms (max %.1f)",
                    mean_ms(totals->frame_ns, (double)totals->timed_count),
                    mean_ms(totals->longest_frame_ns, 1));
    else if (frame_counter_current() == 0)
        text_append(&line, " | nothing presented yet");
    else if (totals->frame_count == 0)
        text_append(&line, " | no frame for %.1f s",
                    (double)subtract_or_zero(end_ns, frame_counter_last_end_ns()) / NS_PER_S);

    if (totals->cpu_count)
        text_append(&line, " | cpu %.1f ms", mean_ms(totals->cpu_ns, (double)totals->cpu_count));
    if (totals->gpu_span_count && totals->frame_count)
        text_append(&line, " | gpu %.1f ms", mean_ms(totals->gpu_ns, (double)totals->frame_count));
    else if (totals->gpu_span_count)
        text_append(&line, " | gpu %.1f ms per second", mean_ms(totals->gpu_ns, seconds));
    else if (totals->frame_count)
        text_append(&line, " | gpu not measured");
    log_fitted(&line);
}

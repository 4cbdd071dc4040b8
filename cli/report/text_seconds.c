/* `report --seconds` for a terminal. */
#include "cli/report/text.h"
#include "cli/tables/mark_rows.h"
#include "cli/tables/second_rows.h"
#include "cli/tables/stage_rows.h"

enum {
    STAGES_OF_WINDOW = 2
};

static void append_top_stages(struct text *text, const struct period *window)
{
    struct stage_rows rows = stage_rows_of(window, window->stages, NULL);
    size_t shown = 0;
    ARRAY_FOR_EACH (row, &rows) {
        if (row->index == STAGE_APP || row->ms == 0 || shown == STAGES_OF_WINDOW)
            continue;
        text_append(text, "%s%s %s", shown ? ", " : "", row->name,
                    format_figure(row->ms_per_second).text);
        shown++;
    }
}

/* A mark takes the place of the remark. */
static void add_row(struct text_table *table, const struct profile *profile,
                    const struct second_row *row, const char *marks)
{
    char bytes[CAPTURE_MAX_STRING_SIZE];
    struct text remark = TEXT_IN(bytes);
    struct period window = row->gap ? (struct period){0} : period_of_window(profile, row->window);
    if (marks[0])
        text_append(&remark, "<- %s", marks);
    else if (!row->gap)
        append_top_stages(&remark, &window);
    else if (isnan(row->frames))
        text_append(&remark, "for %s s", format_figure(second_row_seconds(row)).text);
    else if (row->hitches > 0)
        text_append(&remark, "%.0f hitch%s", row->hitches, row->hitches > 1 ? "es" : "");

    int decimals = profile->run.process.interval_ns < NS_PER_S ? 2 : 1;
    TABLE_ROW(table, format_text("%.*f", decimals, (double)row->start_ns / NS_PER_S).text,
              format_figure(row->fps).text, format_figure(row->frame_ms).text,
              format_figure(row->longest_ms).text, format_figure(row->cpu_ms).text,
              format_figure(row->gpu_ms).text,
              format_percent(row->gap ? NAN : period_share(&window, window.gpu_busy_ns)).text,
              row->gap ? format_text("(%s)", gap_reason_words(row->gap->reason)).text
                       : bound_name(window.verdict->bound),
              bytes);
}

void report_text_seconds(const struct profile *profile, struct printer *printer)
{
    print_heading(printer, "Seconds", "frame, cpu and gpu are ms per frame");
    struct text_table table = table_with("rrrrrrrnn");
    TABLE_HEADING(&table, "from s", "fps", "frame", "max", "cpu", "gpu", "gpu busy", "bound",
                  "most API ms/s");
    second_rows rows = second_rows_of(profile, profile->cpu.windows.count);
    mark_rows marks = mark_rows_of(profile);
    for (size_t i = 0, next_mark = 0; i < rows.count; i++) {
        char bytes[CAPTURE_MAX_NAME_SIZE];
        struct text names = TEXT_IN(bytes);
        mark_rows_append_until(&names, &marks, &next_mark,
                               i + 1 < rows.count ? rows.items[i].end_ns : UINT64_MAX);
        add_row(&table, profile, &rows.items[i], bytes);
    }
    ARRAY_FINISH(&marks);
    ARRAY_FINISH(&rows);
    table_print(&table, printer);
}

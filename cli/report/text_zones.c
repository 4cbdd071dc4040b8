/* The text report's tree of the zones that a program marked with drawprof.h. */
#include <stdlib.h>

#include "cli/report/text.h"
#include "cli/tables/cost_rows.h"
#include "cli/tables/ranking.h"
#include "cli/ui/format.h"
#include "common/util/checked_alloc.h"

enum {
    ZONES_SHOWN = 12,
    DEEPEST_INDENT = 12
};

/* No zone is longer than its parent, which also ranks first in a tie, so these form a tree. */
static bool *choose_longest(const struct zone_profile *zones, enum scope scope, size_t count)
{
    ranking longest = {0};
    ARRAY_FOR_EACH (index, &zones->order)
        ranking_add(&longest, *index, (double)zones->nodes.items[*index].sums[scope].total_ns);
    ranking_sort(&longest);
    bool *chosen = CHECK_ALLOC(calloc(zones->nodes.count, sizeof *chosen));
    for (size_t i = 0; i < count; i++)
        chosen[longest.items[i].index] = true;
    ARRAY_FINISH(&longest);
    return chosen;
}

static void add_row(struct text_table *table, const struct period *period,
                    const struct cost_row *row)
{
    const struct zone_node *node = &period->profile->zones.nodes.items[row->index];
    char name[USER_ZONE_NAME_SIZE + 64];
    snprintf(name, sizeof name, "%*s%s", 2 * (int)MIN(node->depth, DEEPEST_INDENT), "", row->name);
    bool has_frames = row->frame_ms->count > 0;
    TABLE_ROW(
        table, name, format_count(row->count).text,
        format_figure(ratio_of(ms_of(node->sums[period->scope].total_ns), period->seconds)).text,
        format_marked(row->ms_per_second, row->sampled).text,
        has_frames ? format_figure(row->frame_ms->min).text : "",
        has_frames ? format_figure(spread_mean(row->frame_ms)).text : "",
        has_frames ? format_figure(row->frame_ms->max).text : "");
}

void report_text_zones(const struct profile *profile, struct printer *printer)
{
    const struct zone_profile *zones = &profile->zones;
    struct period period = period_of_steady_frames(profile);
    cost_rows rows = cost_rows_of(&period, SERIES_ZONE);
    if (rows.count == 0)
        return;
    print_heading(printer, "Zones", "self time is without inner zones and API calls");
    bool has_frames = zones->frame_count > 0, sampled = false;
    struct text_table table = table_with("nrRrRrr");
    TABLE_HEADING(&table, "", "", "total", "self", has_frames ? "self" : "",
                  has_frames ? "ms per" : "", has_frames ? "frame" : "");
    TABLE_HEADING(&table, "zone", "calls", "ms/s", "ms/s", has_frames ? "min" : "",
                  has_frames ? "mean" : "", has_frames ? "max" : "");

    size_t shown = printer_rows(printer, rows.count, ZONES_SHOWN);
    bool *chosen = choose_longest(zones, period.scope, shown);
    ARRAY_FOR_EACH (row, &rows) {
        if (chosen[row->index]) {
            add_row(&table, &period, row);
            sampled |= row->sampled;
        }
    }
    free(chosen);
    table_print(&table, printer);
    print_left_out(printer, rows.count - shown, "zones");
    ARRAY_FINISH(&rows);
    if (sampled)
        print_sentence(printer, "  ", "~ less sampled API time: one frame is good to about 1 ms.");
}

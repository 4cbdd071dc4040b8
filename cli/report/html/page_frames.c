/* The page's frames and hitches. */
#include "analysis/wording/phrases.h"
#include "cli/report/html/page_data.h"
#include "cli/tables/frame_rows.h"
#include "cli/tables/hitch_rows.h"
#include "cli/tables/mark_rows.h"
#include "cli/tables/second_rows.h"
#include "cli/ui/format.h"

enum {
    MAX_POINTS = 220000, /* an hour at 60 fps has one for each frame */
    HITCHES_LISTED = 1000,
    HITCHES_IN_DETAIL = 300,
    WAY_SHOWN = 4,
};

static uint64_t microseconds(uint64_t ns)
{
    return ns == NOT_MEASURED ? ns : ns / NS_PER_US;
}

/* Only a point that does not follow the one before has its number and its start. */
json_t *page_points(const struct profile *profile)
{
    const struct frame_table *table = &profile->frames;
    size_t group = MAX((table->count + MAX_POINTS - 1) / MAX_POINTS, 1), count = 0;
    packing packed = {0};
    uint64_t index = 0, end_us = 0;
    for (size_t first = 0; first < table->count; first += group, count++) {
        const struct frame *worst = longest_frame(&table->all.items[table->first + first],
                                                  MIN(group, table->count - first));
        uint64_t start_us = frame_start_ns(worst) / NS_PER_US;
        bool follows = worst->index == index + 1 && start_us == end_us;
        pack(&packed, 2 * profile->outline.frames.items[worst - table->all.items].kind + !follows);
        if (!follows) {
            pack(&packed, worst->index - index);
            pack_signed(&packed, (int64_t)(start_us - end_us));
        }
        index = worst->index;
        end_us = worst->end_ns / NS_PER_US;
        pack(&packed, end_us - start_us);
        pack_measured(&packed, microseconds(worst->cpu_ns));
        pack_measured(&packed, microseconds(gpu_frame_busy_ns(&profile->gpu, worst->index)));
    }
    return json_pack("{so so so}", "frames_per_point", json_count(group), "count",
                     json_count(count), "packed", packed_json(&packed));
}

json_t *page_gap_seconds(const struct profile *profile)
{
    static const char *const names[] = {"start", "end", "fps", "ms",
                                        "peak",  "cpu", "gpu", "hitches"};
    json_t *columns = json_object();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        json_put(columns, names[i], json_array());
    second_rows rows = second_rows_of(profile, 0);
    ARRAY_FOR_EACH (row, &rows) {
        const double figures[COUNT_OF(names)] = {(double)row->start_ns / NS_PER_S,
                                                 (double)row->end_ns / NS_PER_S,
                                                 row->fps,
                                                 row->frame_ms,
                                                 row->longest_ms,
                                                 row->cpu_ms,
                                                 row->gpu_ms,
                                                 row->hitches};
        for (size_t i = 0; i < COUNT_OF(names) && !isnan(row->frames); i++)
            json_push(json_object_get(columns, names[i]), page_figure(figures[i]));
    }
    ARRAY_FINISH(&rows);
    return columns;
}

/* One that a mark means comes first, however mild it is. */
static ranking choose_hitches(const struct profile *profile, size_t room)
{
    const struct hitches *hitches = &profile->hitches;
    ranking order = {0};
    for (size_t i = 0; i < hitches->all.count; i++)
        ranking_add(&order, i, hitch_weight(&hitches->all.items[i]));
    mark_rows marks = mark_rows_of(profile);
    ARRAY_FOR_EACH (row, &marks) {
        if (row->hitches.nearest && order.items)
            order.items[row->hitches.nearest - hitches->all.items].figure = INFINITY;
    }
    ARRAY_FINISH(&marks);
    ranking_sort(&order);
    order.count = MIN(order.count, room);
    return order;
}

static json_t *way_json(const struct grown_call *call, const struct call_tree *tree)
{
    json_t *names = json_pack("[o]", page_name(words_function(call->name).text));
    call_nodes way = grown_call_way(call, tree);
    for (size_t i = 1; i < way.count; i++) {
        if (i == WAY_SHOWN && way.count > WAY_SHOWN + 2) {
            json_push(names, json_string("..."));
            i = way.count - 1;
        }
        json_push(names,
                  page_name(words_function(call_tree_function_of(tree, way.items[i])->name).text));
    }
    ARRAY_FINISH(&way);
    return names;
}

static json_t *functions_json(const struct profile *profile, const struct hitch *hitch)
{
    json_t *array = json_array();
    for (const struct grown_call *call = hitch->functions.items;
         call < hitch->functions.items + hitch->functions.count; call++)
        json_push(array,
                  json_pack("{so so so so so sb}", "tid", json_count(call->tid), "name",
                            page_name(call->name), "way",
                            way_json(call, samples_tree(profile->samples)), "thread",
                            page_name(thread_label(profile->model.labels, call->tid, call->thread)),
                            "excess_ms", page_figure(call->excess_ms), "blocked", call->blocked));
    return array;
}

json_t *page_hitches(const struct profile *profile)
{
    ranking order = choose_hitches(profile, HITCHES_LISTED);
    json_t *array = json_array();
    for (size_t i = 0; i < order.count; i++) {
        const struct hitch *hitch = &profile->hitches.all.items[order.items[i].index];
        json_t *entry =
            json_pack("{so so so so ss ss ss ss}", "frame", json_count(hitch->frame), "end_s",
                      json_seconds(hitch->end_ns), "ms", page_figure(hitch->ms), "usual_ms",
                      page_figure(hitch->usual_ms), "cause", cause_name(hitch->cause), "evidence",
                      hitch->evidence, "advice", hitch->advice, "time",
                      hitch_time_of_day(profile, hitch).text);
        if (entry && hitch->is_unfinished)
            json_put(entry, "unfinished", json_true());
        if (entry && i < HITCHES_IN_DETAIL)
            json_put(entry, "functions", functions_json(profile, hitch));
        json_push(array, entry);
    }
    ARRAY_FINISH(&order);
    return json_pack("{so so}", "rows", array, "count", json_count(profile->hitches.all.count));
}

/* The page's frames and hitches. */
#include <inttypes.h>

#include "cli/report/html/page_data.h"
#include "cli/tables/frame_rows.h"
#include "cli/tables/hitch_rows.h"
#include "cli/tables/mark_rows.h"
#include "cli/tables/second_rows.h"
#include "cli/tables/stage_rows.h"
#include "cli/ui/format.h"

enum {
    MAX_POINTS = 220000, /* an hour at 60 fps has one for each frame */
    HITCHES_LISTED = 1000,
    HITCHES_IN_DETAIL = 300,
    WAY_SHOWN = 4,
    FRAMES_IN_DETAIL = 4000,
    THREADS_IN_DETAIL = 8,
    CALLS_IN_DETAIL = 6,
};

static json_t *microseconds(uint64_t ns)
{
    return json_integer(ns == NOT_MEASURED ? -1 : (json_int_t)(ns / NS_PER_US));
}

/* `step` and `gap_us` lead on from the point before, so they are nearly always 1 and 0. */
json_t *page_points(const struct profile *profile)
{
    const struct frame_table *table = &profile->frames;
    size_t group = MAX((table->count + MAX_POINTS - 1) / MAX_POINTS, 1);
    json_t *steps = json_array(), *gaps = json_array(), *lengths = json_array();
    json_t *cpu = json_array(), *gpu = json_array();
    uint64_t index = 0;
    json_int_t end_us = 0;
    for (size_t first = 0; first < table->count; first += group) {
        const struct frame *worst = longest_frame(&table->all.items[table->first + first],
                                                  MIN(group, table->count - first));
        json_int_t start_us = (json_int_t)(frame_start_ns(worst) / NS_PER_US);
        json_push(steps, json_count(worst->index - index));
        json_push(gaps, json_integer(start_us - end_us));
        index = worst->index;
        end_us = (json_int_t)(worst->end_ns / NS_PER_US);
        json_push(lengths, json_integer(end_us - start_us));
        json_push(cpu, microseconds(worst->cpu_ns));
        json_push(gpu, microseconds(gpu_frame_busy_ns(&profile->gpu, worst->index)));
    }
    return json_pack("{so so so so so so}", "frames_per_point", json_count(group), "step", steps,
                     "gap_us", gaps, "us", lengths, "cpu_us", cpu, "gpu_us", gpu);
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
    json_t *names = json_array();
    call_nodes way = grown_call_way(call, tree);
    for (size_t i = 1; i < way.count; i++) {
        if (i == WAY_SHOWN && way.count > WAY_SHOWN + 2) {
            json_push(names, json_string("..."));
            i = way.count - 1;
        }
        json_push(names, page_name(call_tree_function_of(tree, way.items[i])->name));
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
                  json_pack("{so so so so sb}", "name", page_name(call->name), "way",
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

static json_t *part_json(const struct profile *profile, const struct frame *frame,
                         const struct frame_thread *part)
{
    json_t *stages = json_object();
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        struct cost_row row = {stage_name(stage), stage, .ms = part->stage_ms[stage]};
        if (stage == STAGE_APP)
            row.waiting_ms = frame_app_waiting_ms(profile, frame, part);
        struct app_rows rows = app_rows_of(&row);
        ARRAY_FOR_EACH (each, &rows) {
            if (each->ms >= 0.01)
                json_put(stages, each->name, page_figure(each->ms));
        }
    }
    return json_pack("{so so so sb so}", "name",
                     page_name(profile_thread_label(profile, part->thread)), "running_ms",
                     page_figure(part->running_ms), "upload_bytes", json_count(part->upload_bytes),
                     "sampled", part->light, "stages", stages);
}

static void put_detail(json_t *details, const struct profile *profile, const struct frame *frame)
{
    const struct frame_thread *parts = profile->frames.threads.items;
    ranking order = {0};
    for (size_t i = frame->first_thread; i < frame->first_thread + frame->thread_count; i++)
        ranking_add(&order, i, parts[i].draws * 1e6 - parts[i].stage_ms[STAGE_APP]);
    ranking_sort(&order);
    json_t *threads = json_array();
    for (size_t i = 0; i < MIN(order.count, THREADS_IN_DETAIL); i++)
        json_push(threads, part_json(profile, frame, &parts[order.items[i].index]));
    ARRAY_FINISH(&order);
    const struct outline_frame *shown =
        &profile->outline.frames.items[frame - profile->frames.all.items];
    json_put(details, format_text("%" PRIu64, frame->index).text,
             json_pack("{so s[] so sb}", "threads", threads, "calls", "draws",
                       json_count(shown->draws), "estimated", shown->work_is_estimated));
}

static void put_slow_calls(json_t *details, const struct profile *profile)
{
    const struct cpu_profile *cpu = &profile->cpu;
    ranking order = rank_slow_calls(cpu, ANY_FRAME);
    ARRAY_FOR_EACH (ranked, &order) {
        const struct slow_call_record *call = &cpu->slow_calls.items[ranked->index];
        json_t *detail = json_object_get(details, format_text("%" PRIu64, call->frame).text);
        json_t *calls = json_object_get(detail, "calls");
        if (calls && json_array_size(calls) < CALLS_IN_DETAIL)
            json_push(calls, json_pack("[ooo]", page_name(cpu->commands.items[call->command].name),
                                       page_name(profile_thread_label(profile, call->thread)),
                                       page_figure(ms_of(call->duration_ns))));
    }
    ARRAY_FINISH(&order);
}

json_t *page_details(const struct profile *profile)
{
    const struct frame_table *table = &profile->frames;
    json_t *details = json_object();
    for (size_t i = 0; table->count <= FRAMES_IN_DETAIL && i < table->count; i++)
        put_detail(details, profile, &table->all.items[table->first + i]);
    ranking order = choose_hitches(profile, HITCHES_IN_DETAIL);
    ARRAY_FOR_EACH (ranked, &order) {
        const struct hitch *hitch = &profile->hitches.all.items[ranked->index];
        if (!hitch->is_unfinished)
            put_detail(details, profile, frame_table_find(table, hitch->frame));
    }
    ARRAY_FINISH(&order);
    put_slow_calls(details, profile);
    return details;
}

/* The JSON report's verdict, start-up, pauses, gaps, marks and hitches. */
#include "cli/report/json.h"
#include "cli/tables/hitch_rows.h"
#include "cli/tables/mark_rows.h"

static json_t *rhythm_json(const struct rhythm *rhythm)
{
    if (!rhythm->period)
        return json_null();
    return json_pack("{so so so}", "frames", json_count(rhythm->period), "long_ms",
                     json_ms(rhythm->long_ns), "short_ms", json_ms(rhythm->short_ns));
}

static json_t *shown_path_json(const struct shown_path *path)
{
    json_t *array = json_array();
    for (const struct shown_part *part = path->parts; part < path->parts + path->count; part++)
        json_push(array,
                  json_pack("{ss ss? so so sb}", "what", path_kind_name(part->kind), "thread",
                            part->thread, "share", json_figure(part->ms / path->frame_ms), "ms",
                            json_figure(part->ms), "inferred", part->is_inferred));
    return array;
}

json_t *report_json_verdict(const struct verdict *verdict)
{
    return json_pack(
        "{ss ss so so so so sb so so}", "bound", bound_name(verdict->bound), "evidence",
        verdict->evidence, "cpu_headroom", json_figure(verdict->cpu_headroom), "gpu_headroom",
        json_figure(verdict->gpu_headroom), "cpu_mhz", json_figure(verdict->cpu_mhz), "gpu_mhz",
        json_figure(verdict->gpu_mhz), "software_gpu", verdict->software_gpu, "rhythm",
        rhythm_json(&verdict->rhythm), "path", shown_path_json(&verdict->path));
}

static json_t *slowdowns_json(const struct verdicts *verdicts)
{
    json_t *array = json_array();
    for (int cause = 0; cause < SLOWDOWN_CAUSE_COUNT; cause++) {
        const struct slowdown *found = &verdicts->slowdowns[cause];
        if (found->seconds > 0)
            json_push(
                array,
                json_pack("{ss so so so so so so ss?}", "cause", slowdown_cause_name(cause),
                          "start_s", json_seconds(found->start_ns), "seconds",
                          json_figure(found->seconds), "frame_ms", json_figure(found->slow_ms),
                          "usual_frame_ms", json_figure(found->fast_ms), "level",
                          json_figure(found->slow_level), "usual_level",
                          json_figure(found->fast_level), "throttle",
                          found->throttle == SENSOR_COUNT ? NULL
                                                          : sensor_describe(found->throttle).name));
    }
    return array;
}

static json_t *run_verdict_json(const struct verdicts *verdicts)
{
    json_t *shares = json_object();
    for (int bound = 0; bound < BOUND_COUNT; bound++)
        json_put(shares, bound_name(bound), json_figure(verdicts->shares[bound]));
    json_t *object = report_json_verdict(&verdicts->run);
    json_put(object, "advice", json_string(verdicts->advice));
    json_put(object, "shares", shares);
    json_put(object, "pass_limit", json_pack("s?", pass_bound_name(verdicts->pass_bound)));
    json_put(object, "slowdowns", slowdowns_json(verdicts));
    return object;
}

static json_t *path_json(const struct call_tree *tree, uint32_t node)
{
    json_t *path = json_array();
    for (; node && tree->nodes.items[node].parent; node = tree->nodes.items[node].parent)
        json_array_insert_new(path, 0, json_string(call_tree_function_of(tree, node)->name));
    return path;
}

static void push_new_name(json_t *names, json_t *seen, const char *name)
{
    if (json_object_get(seen, name))
        return;
    json_put(seen, name, json_true());
    json_push(names, json_string(name));
}

/* Each function, followed by the program's others on the way down from it. */
static json_t *function_names_json(const struct hitch_functions *functions,
                                   const struct call_tree *tree)
{
    json_t *names = json_array(), *seen = json_object();
    for (uint32_t i = 0; i < functions->count; i++) {
        push_new_name(names, seen, functions->items[i].name);
        call_nodes way = grown_call_way(&functions->items[i], tree);
        ARRAY_FOR_EACH (node, &way) {
            const struct tree_function *function = call_tree_function_of(tree, *node);
            if (!function->is_system)
                push_new_name(names, seen, function->name);
        }
        ARRAY_FINISH(&way);
    }
    json_decref(seen);
    return names;
}

static json_t *growth_json(const struct hitch_functions *functions)
{
    json_t *array = json_array();
    for (const struct grown_call *call = functions->items;
         call < functions->items + functions->count; call++) {
        json_t *library = call->library ? json_pack("{ss so}", "name", call->library, "ms",
                                                    json_figure(call->library_ms))
                                        : json_null();
        json_push(array,
                  json_pack("{ss ss? ss sb so sb so}", "name", call->name, "callee", call->callee,
                            "thread", call->thread, "blocked", call->blocked, "excess_ms",
                            json_figure(call->excess_ms), "new", call->is_new, "library", library));
    }
    return array;
}

static json_t *hitch_json(const struct profile *profile, const struct hitch *hitch)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    json_t *waited_for = hitch->waited_for ? json_pack("{ss sb}", "thread", hitch->waited_for,
                                                       "inferred", hitch->is_inferred)
                                           : json_null();
    struct formatted time = hitch_time_of_day(profile, hitch);
    return json_pack("{so so ss? so so so ss ss ss so so so so sb so}", "frame",
                     json_count(hitch->frame), "end_s", json_seconds(hitch->end_ns), "time_of_day",
                     time.text[0] ? time.text : NULL, "ms", json_figure(hitch->ms), "usual_ms",
                     json_figure(hitch->usual_ms), "excess_ms", json_figure(hitch->excess_ms),
                     "cause", cause_name(hitch->cause), "evidence", hitch->evidence, "advice",
                     hitch->advice, "functions", function_names_json(&hitch->functions, tree),
                     "function_growth", growth_json(&hitch->functions), "path",
                     path_json(tree, hitch->functions.items[0].leaf), "waited_for", waited_for,
                     "unfinished", hitch->is_unfinished, "pipelines",
                     report_json_pipeline_events(&profile->detail, hitch->pipelines, false));
}

static json_t *causes_json(const struct hitches *hitches)
{
    json_t *array = json_array();
    for (size_t i = 0; i < hitches->group_count; i++) {
        const struct hitch_group *group = &hitches->groups[i];
        json_push(array,
                  json_pack("{ss so so so ss}", "cause", cause_name(group->cause), "count",
                            json_count(group->count), "excess_ms", json_figure(group->excess_ms),
                            "worst_frame", json_count(hitches->all.items[group->worst].frame),
                            "advice", hitches->all.items[group->worst].advice));
    }
    return array;
}

static json_t *startup_json(const struct profile *profile)
{
    size_t count = profile->hitches.startup_frames;
    return count ? json_pack("{so so}", "frames", json_count(count), "ms",
                             json_ms(profile->frames.all.items[count - 1].end_ns))
                 : json_null();
}

static json_t *pauses_json(const struct profile *profile)
{
    json_t *array = json_array();
    ARRAY_FOR_EACH (whole, &profile->outline.pauses) {
        struct time_span pause = profile_clip(profile, *whole);
        if (pause.start_ns < pause.end_ns)
            json_push(array, json_pack("{so so}", "start_s", json_seconds(pause.start_ns), "ms",
                                       json_ms(pause.end_ns - pause.start_ns)));
    }
    return array;
}

static json_t *gaps_json(const struct profile *profile)
{
    json_t *array = json_array();
    ARRAY_FOR_EACH (whole, &profile->outline.gaps.all) {
        struct time_span gap =
            profile_clip(profile, (struct time_span){whole->start_ns, whole->end_ns});
        if (gap.start_ns < gap.end_ns)
            json_push(array, json_pack("{so so ss}", "start_s", json_seconds(gap.start_ns), "ms",
                                       json_ms(gap.end_ns - gap.start_ns), "reason",
                                       gap_reason_name(whole->reason)));
    }
    return array;
}

static json_t *marked_hitch_json(const struct hitch *hitch, const struct mark_record *mark)
{
    if (!hitch)
        return json_null();
    return json_pack("{so so so ss}", "frame", json_count(hitch->frame), "before_s",
                     json_figure(hitch_seconds_before(hitch, mark)), "ms", json_figure(hitch->ms),
                     "cause", cause_name(hitch->cause));
}

static json_t *marks_json(const struct profile *profile)
{
    json_t *array = json_array();
    mark_rows rows = mark_rows_of(profile);
    ARRAY_FOR_EACH (row, &rows) {
        const struct mark_record *mark = row->mark;
        struct formatted time = time_of_day(profile, mark->time_ns);
        json_push(array,
                  json_pack("{so so ss so ss? so so ss}", "time_s", json_seconds(mark->time_ns),
                            "frame", json_count(mark->frame), "text", mark->text, "number",
                            json_count(row->number), "time_of_day", time.text[0] ? time.text : NULL,
                            "hitch", marked_hitch_json(row->hitches.nearest, mark), "worse_hitch",
                            marked_hitch_json(row->hitches.worst, mark), "evidence",
                            mark_row_sentences(profile, row).text));
    }
    ARRAY_FINISH(&rows);
    return array;
}

void report_json_put_answers(json_t *report, const struct profile *profile)
{
    json_t *hitches = json_array();
    ARRAY_FOR_EACH (hitch, &profile->hitches.all)
        json_push(hitches, hitch_json(profile, hitch));
    json_put(report, "verdict", run_verdict_json(&profile->verdicts));
    json_put(report, "startup", startup_json(profile));
    json_put(report, "pauses", pauses_json(profile));
    json_put(report, "gaps", gaps_json(profile));
    json_put(report, "marks", marks_json(profile));
    json_put(report, "hitch_causes", causes_json(&profile->hitches));
    json_put(report, "hitches", hitches);
}

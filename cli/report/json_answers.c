/* The JSON report's verdict, start-up and hitches. */
#include "cli/report/json.h"

json_t *report_json_verdict(const struct verdict *verdict)
{
    return json_pack("{ss ss so so sb}", "bound", bound_name(verdict->bound), "evidence",
                     verdict->evidence, "cpu_headroom", json_figure(verdict->cpu_headroom),
                     "gpu_headroom", json_figure(verdict->gpu_headroom), "software_gpu",
                     verdict->software_gpu);
}

static json_t *run_verdict_json(const struct verdicts *verdicts)
{
    json_t *shares = json_object();
    for (int bound = 0; bound < BOUND_COUNT; bound++)
        json_put(shares, bound_name(bound), json_figure(verdicts->shares[bound]));
    json_t *object = report_json_verdict(&verdicts->run);
    json_put(object, "advice", json_string(verdicts->advice));
    json_put(object, "shares", shares);
    return object;
}

static json_t *hitch_json(const struct hitch *hitch)
{
    json_t *names = json_array(), *growth = json_array();
    for (uint32_t i = 0; i < hitch->function_count; i++) {
        const struct hitch_function *function = &hitch->functions[i];
        bool is_new = true;
        for (uint32_t k = 0; k < i; k++)
            is_new &= hitch->functions[k].name != function->name;
        if (is_new)
            json_push(names, json_string(function->name));
        json_push(growth,
                  json_pack("{ss ss? ss sb so}", "name", function->name, "callee", function->callee,
                            "thread", function->thread, "blocked", function->blocked, "excess_ms",
                            json_figure(function->excess_ms)));
    }
    return json_pack("{so so so so so ss ss so so}", "frame", json_count(hitch->frame), "end_s",
                     json_seconds(hitch->end_ns), "ms", json_figure(hitch->ms), "usual_ms",
                     json_figure(hitch->usual_ms), "excess_ms", json_figure(hitch->excess_ms),
                     "cause", cause_name(hitch->cause), "evidence", hitch->evidence, "functions",
                     names, "function_growth", growth);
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
                            "advice", cause_advice(group->cause)));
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

void report_json_put_answers(json_t *report, const struct profile *profile)
{
    json_t *hitches = json_array();
    ARRAY_FOR_EACH (hitch, &profile->hitches.all)
        json_push(hitches, hitch_json(hitch));
    json_put(report, "verdict", run_verdict_json(&profile->verdicts));
    json_put(report, "startup", startup_json(profile));
    json_put(report, "hitch_causes", causes_json(&profile->hitches));
    json_put(report, "hitches", hitches);
}

#include <math.h>

#include "cli/diff/output.h"
#include "cli/ui/format.h"

enum {
    JSON_FORMAT = 1
};

static const char *const subject_keys[SUBJECT_COUNT] = {
    "frames", "work", "stages", "zones", "calls", "passes", "pipelines", "functions"};

static json_t *tid_json(const struct run_thread *thread)
{
    return thread && thread->tid ? json_count(thread->tid) : json_null();
}

static void put_thread(json_t *object, const struct change *change)
{
    const struct run_thread *thread = change->identity.thread;
    json_put(object, "thread", json_string(thread->name));
    if (thread->number)
        json_put(object, "thread_number", json_count(thread->number));
    json_put(object, "before_tid", tid_json(change->before_thread));
    json_put(object, "after_tid", tid_json(change->after_thread));
}

static json_t *change_json(const struct change *change)
{
    if (!change)
        return json_null();
    const struct cost_identity *identity = &change->identity;
    json_t *object = json_pack("{ss}", "name", identity->name);
    if (identity->subject == SUBJECT_PIPELINE)
        json_put(object, "hash", json_string(format_hash(identity->hash).text));
    if (identity->subject == SUBJECT_FUNCTION)
        json_put(object, "module", json_string(identity->module));
    if (identity->thread)
        put_thread(object, change);
    if (change->is_sampled)
        json_put(object, "sampled", json_true());
    json_put(object, "before_ms", json_figure(change->before.ms));
    json_put(object, "after_ms", json_figure(change->after.ms));
    json_put(object, "change_ms", json_figure(change->ms));
    json_put(object, "change_percent", json_figure(100 * change_share(change)));
    json_put(object, "noise_ms", json_figure(change->noise_ms));
    json_put(object, "within_noise",
             change->significance == CHANGE_NOISE_UNKNOWN
                 ? json_null()
                 : json_boolean(change->significance == CHANGE_WITHIN_NOISE));
    if (!isnan(change->before.count + change->after.count)) {
        json_put(object, "before_count", json_figure(change->before.count));
        json_put(object, "after_count", json_figure(change->after.count));
    }
    return object;
}

static json_t *side_json(const struct profile *profile, const struct diff_basis *basis)
{
    json_t *side = json_pack("{ss}", "program", run_info_program(&profile->run));
    json_put(side, "frames", json_count(profile->frames.count));
    json_put(side, "seconds", json_figure(profile_seconds(profile)));
    json_put(side, "compared_frames", json_count(basis->frames));
    json_put(side, "compared_seconds", json_figure(basis->seconds));
    json_put(side, "paced", json_boolean(basis->is_paced));
    return side;
}

/* With the name of the array that it belongs to. */
static json_t *chosen_json(const struct change *change)
{
    json_t *object = change_json(change);
    if (change)
        json_put(object, "among", json_string(subject_keys[change->identity.subject]));
    return object;
}

static json_t *busiest_json(const struct change *busiest)
{
    json_t *object = change_json(busiest);
    if (busiest)
        json_put(object, "before_thread", json_string(busiest->before_thread->name));
    return object;
}

json_t *diff_json(const struct diff *diff, const struct profile *before,
                  const struct profile *after)
{
    json_t *document = json_pack("{si}", "format", JSON_FORMAT);
    json_put(document, "before", side_json(before, &diff->before));
    json_put(document, "after", side_json(after, &diff->after));
    json_put(document, "per", json_string(diff->per_frame ? "frame" : "second"));
    json_put(document, "warnings", json_strings(&diff->warnings));
    json_put(document, "median", change_json(diff->median));
    json_put(document, "headline", chosen_json(diff->headline));
    json_put(document, "culprit", chosen_json(diff->culprit));
    json_put(document, "busiest_thread", busiest_json(diff->busiest));
    for (int subject = 0; subject < SUBJECT_COUNT; subject++)
        json_put(document, subject_keys[subject], json_array());
    ARRAY_FOR_EACH (change, &diff->changes)
        json_push(json_object_get(document, subject_keys[change->identity.subject]),
                  change_json(change));
    return document;
}

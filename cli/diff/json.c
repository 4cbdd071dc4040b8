#include <math.h>

#include "cli/diff/output.h"
#include "cli/ui/format.h"

enum {
    JSON_FORMAT = 1
};

static const char *const subject_keys[SUBJECT_COUNT] = {"frames", "stages",    "zones",    "calls",
                                                        "passes", "pipelines", "functions"};

static json_t *change_json(const struct change *change)
{
    if (!change)
        return json_null();
    const struct cost_identity *identity = &change->identity;
    json_t *object = json_pack("{ss}", "name", identity->names.name);
    if (identity->subject == SUBJECT_PIPELINE)
        json_put(object, "hash", json_string(format_hash(identity->hash).text));
    if (identity->subject == SUBJECT_FUNCTION)
        json_put(object, "module", json_string(identity->names.module));
    if (identity->subject == SUBJECT_FUNCTION || identity->subject == SUBJECT_STAGE)
        json_put(object, "thread", json_string(identity->names.thread));
    if (change->is_rule_stage)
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

static json_t *side_json(const struct profile *profile)
{
    return json_pack("{ss so so}", "program", run_info_program(&profile->run), "frames",
                     json_count(profile->frames.count), "seconds",
                     json_figure(profile_seconds(profile)));
}

json_t *diff_json(const struct diff *diff, const struct profile *before,
                  const struct profile *after)
{
    json_t *culprit = change_json(diff->culprit);
    if (diff->culprit)
        json_put(culprit, "among", json_string(subject_keys[diff->culprit->identity.subject]));

    json_t *document = json_pack(
        "{si so so ss so so so}", "format", JSON_FORMAT, "before", side_json(before), "after",
        side_json(after), "per", diff->per_frame ? "frame" : "second", "warnings",
        json_strings(&diff->warnings), "median", change_json(diff->median), "culprit", culprit);
    for (int subject = 0; subject < SUBJECT_COUNT; subject++)
        json_put(document, subject_keys[subject], json_array());
    ARRAY_FOR_EACH (change, &diff->changes)
        json_push(json_object_get(document, subject_keys[change->identity.subject]),
                  change_json(change));
    return document;
}

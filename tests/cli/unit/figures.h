/* The JSON report of the scene, by paths such as "threads.0.ms". */
#pragma once

#include <stdlib.h>

#include "cli/report/json.h"
#include "tests/analysis/unit/scene.h"

static inline json_t *member(json_t *value, const char *path)
{
    for (const char *end = path; *end; path = end + 1) {
        end = strchrnul(path, '.');
        value = json_is_array(value) ? json_array_get(value, strtoul(path, NULL, 10))
                                     : json_object_getn(value, path, (size_t)(end - path));
    }
    return value;
}

/* NAN for what is null or absent. */
static inline double figure(json_t *value, const char *path)
{
    value = member(value, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* The caller releases it. */
static inline json_t *report_between(uint64_t from_ns, uint64_t to_ns)
{
    scene_load((struct profile_options){from_ns, to_ns});
    return report_json(&profile, true);
}

#include "cli/ui/json.h"

#include <math.h>

#include "analysis/model/units.h"
#include "common/util/checked_alloc.h"

void json_put(json_t *object, const char *key, json_t *value)
{
    CHECK_ALLOC(json_object_set_new(object, key, value) == 0);
}

void json_push(json_t *array, json_t *value)
{
    CHECK_ALLOC(json_array_append_new(array, value) == 0);
}

json_t *json_figure(double value)
{
    return isfinite(value * 1e6) ? json_real(round(value * 1e6) / 1e6) : json_null();
}

json_t *json_ms(uint64_t ns)
{
    return json_figure(ms_of(ns));
}

json_t *json_count(uint64_t count)
{
    return count > INT64_MAX ? json_null() : json_integer((json_int_t)count);
}

json_t *json_whole(double count)
{
    return isnan(count) ? json_null() : json_count(whole_number_of(count));
}

json_t *json_seconds(uint64_t ns)
{
    return json_figure((double)ns / NS_PER_S);
}

json_t *json_strings(const struct string_set *strings)
{
    json_t *array = json_array();
    ARRAY_FOR_EACH (string, &strings->strings)
        json_push(array, json_string(*string));
    return array;
}

json_t *json_spread(const struct spread *spread)
{
    if (spread->count == 0)
        return json_null();
    return json_pack("{so so so}", "min", json_figure(spread->min), "mean",
                     json_figure(spread_mean(spread)), "max", json_figure(spread->max));
}

void json_print(json_t *document, FILE *out)
{
    json_dumpf(document, out, JSON_INDENT(1) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    fputc('\n', out);
    json_decref(document);
}

/* Building JSON from a profile's figures. What was not measured becomes null. */
#pragma once

#include <jansson.h>

#include "analysis/model/spread.h"
#include "common/util/string_set.h"

/* These take over `value`. */
void json_put(json_t *object, const char *key, json_t *value);
void json_push(json_t *array, json_t *value);

/* Null for NAN. Rounded to six decimals, which is a nanosecond in milliseconds. */
json_t *json_figure(double value);

/* Null for NOT_MEASURED. */
json_t *json_ms(uint64_t ns);
json_t *json_count(uint64_t count);

/* A count that may be a mean, or NAN. */
json_t *json_whole(double count);

json_t *json_seconds(uint64_t ns);
json_t *json_strings(const struct string_set *strings);

/* min, mean and max, or null if it is empty. */
json_t *json_spread(const struct spread *spread);

/* Writes the document and frees it. */
void json_print(json_t *document, FILE *out);

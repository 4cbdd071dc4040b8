/* The moments that the user marked. All zero is empty. */
#pragma once

#include "common/capture/records_flight.h"
#include "common/util/array.h"
#include "common/util/string_set.h"

/* People react late, so a mark may mean a hitch that came this much earlier. */
#define MARK_REACH_NS (5 * NS_PER_S)

struct marks {
    ARRAY(struct mark_record) all; /* their texts are valid UTF-8, and may be empty */
    struct string_set texts;
    size_t sorted_count;
};

void marks_add(struct marks *marks, struct mark_record mark);

/* Puts them in order of time, and drops copies. */
void marks_update(struct marks *marks);
void marks_finish(struct marks *marks);

/* Whether one lies between the two moments. */
bool marks_between(const struct marks *marks, uint64_t start_ns, uint64_t end_ns);

/*
 * The first with this text from a moment on, or else the last. If none has it, a number counts the
 * marks from 1. NULL if that fails too.
 */
const struct mark_record *marks_find(const struct marks *marks, const char *text, uint64_t from_ns);

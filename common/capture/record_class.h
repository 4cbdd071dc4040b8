/* What becomes of each kind of record when the time that it was written in is left out. */
#pragma once

#include "common/capture/record.h"

enum record_class {
    CLASS_EVENT,      /* it goes with that time */
    CLASS_DEFINITION, /* of something that comes and goes: each segment that uses it repeats it */
    CLASS_STACKS,   /* the sampler's definitions: they stay while any sample that uses them does */
    CLASS_TIMELINE, /* about one a second: it stays until there are too many */
    CLASS_LASTING,  /* of these there are few, or a bounded number */
};

enum record_class record_class_of(uint32_t kind);

/* Tells what a record of CLASS_DEFINITION defines from all else. Only zones have a `part`. */
static inline uint64_t definition_key(uint32_t kind, uint32_t id, uint32_t part)
{
    return (uint64_t)kind << 56 | (uint64_t)(part & 0xffffff) << 32 | id;
}

uint64_t definition_key_of(const struct record *record);

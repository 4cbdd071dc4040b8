/* The hardware counters that a device offers, whichever API has listed them. */
#pragma once

#include <stdint.h>

#include "common/util/array.h"
#include "common/util/string_set.h"

enum counter_storage {
    STORAGE_INT32,
    STORAGE_INT64,
    STORAGE_UINT32,
    STORAGE_UINT64,
    STORAGE_FLOAT,
    STORAGE_DOUBLE,
};

/* How the API asks for a counter, and returns it. */
struct counter_address {
    uint32_t group;
    uint32_t group_size; /* how many of it may be active, or the bytes of its results */
    uint32_t index;      /* in the group, or the offset of its result */
    enum counter_storage storage;
};

struct offered_counter {
    const char *name, *unit, *meaning;
    struct counter_address address;
};

/* All zero is empty. Several groups may have a counter of one name. */
struct counter_offer {
    ARRAY(struct offered_counter) counters;
    struct string_set strings;
};

/* Copies the name and the meaning, and corrects a unit that the driver is known to get wrong. */
void counter_offer_add(struct counter_offer *offer, struct offered_counter counter);
void counter_offer_finish(struct counter_offer *offer);

/* Whether values of this unit are averaged, and not added up. */
bool counter_unit_is_level(const char *unit);

size_t counter_storage_size(enum counter_storage storage);
double counter_storage_read(enum counter_storage storage, const void *bytes);

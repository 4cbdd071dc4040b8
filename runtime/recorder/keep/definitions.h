/*
 * The latest records of CLASS_DEFINITION, to repeat in each segment that uses them. Their number
 * is bounded: of a kind that has too many, those that were not used for longest are forgotten.
 */
#pragma once

#include "common/capture/record.h"
#include "common/util/map.h"

enum {
    DEFINITION_KIND_COUNT = 8
};

/* Gets the definitions that a segment lacks, each after those that it uses itself. */
struct definition_user {
    uint32_t segment; /* its number; 0 for none, which only counts as a use */
    void (*write)(void *context, const struct record *definition);
    void *context;
};

/* All zero is empty. */
struct definitions {
    struct map by_key;
    uint32_t counts[DEFINITION_KIND_COUNT];
    uint64_t uses;
    uint32_t main_surface;
};

/* Also gives it to the user. False when out of memory. */
bool definitions_add(struct definitions *definitions, const struct record *definition,
                     const struct definition_user *user);

void definitions_provide(struct definitions *definitions, const struct record *event,
                         const struct definition_user *user);
void definitions_finish(struct definitions *definitions);

/* The windows that presented. Frames follow the main one. */
#pragma once

#include "analysis/model/context.h"
#include "common/util/map.h"

struct surface {
    uint64_t width, height; /* the latest that is known, or NOT_MEASURED */
    uint64_t presents;
    uint64_t frames; /* those of them that ended one */
};

/* All zero is empty, as it is for a capture that does not tell its windows apart. */
struct surfaces {
    ARRAY(struct surface) all; /* in order of appearance */
    struct map by_id;
};

bool surfaces_add(struct surfaces *surfaces, const struct collector_context *context,
                  const struct record *record);
void surfaces_finish(struct surfaces *surfaces);

/* NULL if the game's window did not present in the range. */
const struct surface *surfaces_main(const struct surfaces *surfaces, const struct outline *outline);

/*
 * What each stage, zone, command, pass, pipeline and function grew by between two moments of
 * reading. The profile keeps only their totals; this follows them from period to period.
 * GPU times count for the period in which they were written, a frame or two late. So do samples,
 * which come in bursts: a rate of theirs goes by the time that they cover.
 */
#pragma once

#include "analysis/profile.h"

enum series_kind {
    SERIES_STAGE,
    SERIES_ZONE, /* its own time */
    SERIES_CALL,
    SERIES_PASS,
    SERIES_PIPELINE,
    SERIES_FUNCTION, /* its own running time */
    SERIES_KIND_COUNT,
};

struct series {
    enum series_kind kind;
    uint32_t index;  /* the stage, or the index in the profile's or the call tree's array */
    uint32_t thread; /* among the tree's threads for a function, else the cpu_profile's */
    uint64_t count, ns;
};

/* Floats keep an hour of them small. */
struct delta {
    uint32_t series; /* an index in `series` */
    float count, ms;
};

/* All zero is empty. */
struct interval_deltas {
    ARRAY(struct series) series;
    ARRAY(struct delta) deltas; /* the caller may remove them at any time */

    uint64_t sampled_from_ns, sampled_until_ns; /* of all samples so far */

    struct map series_by_key;
    uint64_t samples_seen;
};

/* Appends a delta for each series that has grown since the last call. Only one per profile. */
void interval_deltas_advance(struct interval_deltas *intervals, struct profile *profile);

void interval_deltas_finish(struct interval_deltas *intervals);

/* Each string is the profile's, or "" where it does not apply. A pipeline's name is its label. */
struct series_names {
    const char *name, *module, *thread;
};

struct series_names series_names_of(const struct series *series, const struct profile *profile);

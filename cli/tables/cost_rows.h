/* The rows of calls, passes, pipelines, zones and functions. Every view lays out the same ones. */
#pragma once

#include "cli/tables/period.h"

/* What one thing cost in a period. NAN is not measured. The strings are the profile's. */
struct cost_row {
    const char *name;
    size_t index;     /* in the profile's array of its kind; in top, among the series */
    double count, ms; /* a zone's and a function's own time */
    bool sampled;     /* the time is an estimate, and is shown with a mark */
    double ms_per_second, ms_per_frame, count_per_second, us_each;
    const struct spread *frame_ms; /* a stage's or a zone's time by frame, or NULL */
    double usual_ms;               /* in one frame's details: what its neighbours spent */
    double waiting_ms;             /* the part of `app` that its thread did not run for */
    uint64_t hash;                 /* a pipeline's */
};

typedef ARRAY(struct cost_row) cost_rows;

/* Works out the rates. */
struct cost_row cost_row_of(const struct period *period, const char *name, size_t index,
                            struct amount amount);

/* Longest first; equal ones in the order of their indices. */
void cost_rows_sort(struct cost_row *rows, size_t count);

/*
 * For the run, calls, passes and pipelines come longest first, and zones as a tree. For a period of
 * top's there are functions too, and no order. The caller finishes the array.
 */
cost_rows cost_rows_of(const struct period *period, enum series_kind kind);

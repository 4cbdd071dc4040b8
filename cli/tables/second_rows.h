/* A row for each second of the run: a window where it was recorded, and else what stays of a gap.
 */
#pragma once

#include "cli/tables/period.h"

/* NAN is not measured, as all figures are in a gap of which nothing stays. */
struct second_row {
    uint64_t start_ns, end_ns;
    const struct gap *gap; /* that it lies in; or NULL, and then it is a window */
    size_t window;
    double frames, fps;
    double frame_ms, longest_ms, cpu_ms, gpu_ms;
    double hitches; /* in a gap, as the recorder judged them */
};

typedef ARRAY(struct second_row) second_rows;

/* In order, with the first `window_count` windows. They hold until the next record is read. */
second_rows second_rows_of(const struct profile *profile, size_t window_count);

/* "recorded", or the name of the gap's reason. */
const char *second_row_state(const struct second_row *row);

static inline double second_row_seconds(const struct second_row *row)
{
    return (double)(row->end_ns - row->start_ns) / NS_PER_S;
}

/*
 * The sums of a profile once more, step by step, so that a view can add up any range without the
 * capture. Each collector adds here what it adds to its own sums.
 */
#pragma once

#include "analysis/model/resource_budget.h"
#include "analysis/outline/steps.h"

/* Beside each, what numbers its rows. */
enum sum_kind {
    SUM_TIME,        /* one row */
    SUM_SLICES,      /* one row */
    SUM_FRAMES,      /* one row */
    SUM_HITCH,       /* a cause */
    SUM_THREAD,      /* an index in cpu_profile's threads */
    SUM_FRAME_STAGE, /* stage_row */
    SUM_SLICE_STAGE, /* stage_row */
    SUM_CALL,        /* a command's number */
    SUM_ZONE,        /* an index in zone_profile's nodes */
    SUM_GPU,         /* 0 for all queues, or the index of one plus one */
    SUM_PASS,        /* a label */
    SUM_STATISTICS,  /* a label */
    SUM_PIPELINE,    /* an index in gpu_detail's pipelines */
    SUM_RULE,        /* the index of a series in samples_rule_times */
    SUM_BLOCK,       /* and in samples_blocked_times */
    SUM_STACK,       /* stack_row */
    SUM_KIND_COUNT,
};

enum {
    MAX_SUM_FIELDS = 7
};

#define NO_ROW UINT32_MAX

struct sum_layout {
    const char *name;
    unsigned width;
    const char *fields[MAX_SUM_FIELDS];
    unsigned maximum; /* the number, from 1, of a field that is no sum but a maximum; or 0 */
};

extern const struct sum_layout sum_layouts[SUM_KIND_COUNT];

/* Each entry is a packed cell, and then the fields. */
struct sum_series {
    enum sum_kind kind;
    uint32_t row;
    ARRAY(uint64_t) words;
};

struct step_sums {
    struct steps steps;
    struct resource_budget *budget;
    struct step_cell slice, frame; /* of those in progress */
    ARRAY(struct sum_series) series;
    ARRAY(uint32_t) series_by_row[SUM_KIND_COUNT]; /* an index in `series` plus one, or 0 */
    size_t words;
};

void step_sums_finish(struct step_sums *sums);

/* The fields follow `cell`. It does nothing for NULL. */
#define STEP_SUMS_ADD(sums, kind, row, cell, ...)                                                 \
    ((sums) ? step_sums_add(sums, kind, row, cell, (const uint64_t[MAX_SUM_FIELDS]){__VA_ARGS__}) \
            : (void)0)

void step_sums_add(struct step_sums *sums, enum sum_kind kind, uint32_t row, struct step_cell cell,
                   const uint64_t *fields);

/* Adds `amount` to the first field, spread evenly over the span, for these bits of cell_scope. */
void step_sums_spread(struct step_sums *sums, enum sum_kind kind, uint32_t row,
                      struct time_span span, uint64_t amount, unsigned scopes);

/* Leaves each series in order, with one entry for a cell. */
void step_sums_tidy(struct step_sums *sums);

/* Makes the steps longer, and tidies. False if there is only one. */
bool step_sums_lengthen(struct step_sums *sums);

/* Does so while they take too much memory. The cells in progress must then be set again. */
void step_sums_limit(struct step_sums *sums);

/* `new_rows` has one for each of the first `count` rows. NO_ROW, and those past it, are dropped. */
void step_sums_renumber(struct step_sums *sums, enum sum_kind kind, const uint32_t *new_rows,
                        size_t count);

static inline uint32_t stage_row(uint32_t thread, enum stage stage)
{
    return thread * STAGE_COUNT + stage;
}

static inline size_t sum_entry_words(const struct sum_series *series)
{
    return 1 + sum_layouts[series->kind].width;
}

static inline struct step_cell cell_unpack(uint64_t word)
{
    return (struct step_cell){(uint16_t)(word >> 24), (uint16_t)(word >> 8), (uint8_t)word};
}

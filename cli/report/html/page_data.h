/* What the page's script reads. What grows with the length of a run has a limit. */
#pragma once

#include "analysis/profile.h"
#include "cli/report/html/page_packing.h"

/* What several parts refer to by number. */
struct page {
    const struct profile *profile;
    struct page_list names;
    struct page_list pipelines; /* each a hash and a label */
    struct page_list lanes;     /* each a thread's label and tid */

    /* By page_stacks: the page's stack for each node of the call tree, and for each step stack. */
    uint32_t *stacks_of_nodes, *stacks_of_addresses;
};

/* For an index in gpu_detail's pipelines. */
uint32_t page_pipeline(struct page *page, size_t index);

/* For a thread. */
uint32_t page_lane(struct page *page, uint32_t tid, const char *name);

/* An item for each frame, or for the worst of each few in a very long capture. */
json_t *page_points(const struct profile *profile);

/* Columns with an item for each second that was not kept. */
json_t *page_gap_seconds(const struct profile *profile);

/* The hitches that marks mean, and the worst. */
json_t *page_hitches(const struct profile *profile);

/* That of the run, and of each window. */
json_t *page_verdicts(struct page *page);

/* For each thread, its stages over time. */
json_t *page_stages(const struct profile *profile);

/* The tables that are no sums, by name. */
json_t *page_tables(struct page *page);

/* The call tree with source lines, without its thinnest branches. */
json_t *page_stacks(struct page *page);

/* The steps, their sums, and what the rows of those stand for. After page_stacks. */
json_t *page_sums(struct page *page);

/* As many as fit into so many bytes. After page_stacks. */
json_t *page_excerpts(struct page *page, size_t room);

static inline uint32_t page_stack_row(const struct page *page, uint32_t row)
{
    return STACK_ROWS * page->stacks_of_addresses[row / STACK_ROWS] + row % STACK_ROWS;
}

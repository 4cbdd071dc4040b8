/* What the page's script reads. What grows with the length of a run has a limit. */
#pragma once

#include "analysis/profile.h"
#include "cli/ui/json.h"

/* Columns with an item for each frame, or for the worst of each few in a very long capture. */
json_t *page_points(const struct profile *profile);

/* Columns with an item for each second that was not kept. */
json_t *page_gap_seconds(const struct profile *profile);

/* The hitches that marks mean, and the worst. */
json_t *page_hitches(const struct profile *profile);

/* By frame: the stages and slow calls of the worst hitches, or in a short capture of all. */
json_t *page_details(const struct profile *profile);

/* For each thread, its stages over time. */
json_t *page_stages(const struct profile *profile);

/* The sortable tables, by name. */
json_t *page_tables(const struct profile *profile);

/* The call tree, without its thinnest branches. */
json_t *page_flame(const struct profile *profile);

enum {
    PAGE_LONGEST_NAME = 300
};

/* Cuts a long name short. */
json_t *page_name(const char *name);

/* To three decimals; null for NAN. */
json_t *page_figure(double value);

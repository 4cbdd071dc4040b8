/* What limits a pass, where its counters leave little doubt. */
#pragma once

#include "analysis/model/counter_figures.h"
#include "analysis/model/model.h"

enum pass_bound {
    PASS_BOUND_UNCLEAR,
    PASS_BOUND_OVERDRAW,
    PASS_BOUND_ARITHMETIC,
    PASS_BOUND_MEMORY,
};

struct pass_limit {
    enum pass_bound bound;
    bool has_hardware_counters;
    double figures[FIGURE_COUNT]; /* or NAN */
    enum figure evidence;         /* the one that decided */
};

struct pass_limit pass_limit_find(const struct model *model, uint32_t label);

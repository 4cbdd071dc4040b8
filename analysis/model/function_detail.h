/*
 * The callers, callees and source lines of some functions, taken as one. A stack counts once in
 * each list: for the caller of its outermost call, and for the line and callee of its innermost.
 */
#pragma once

#include "analysis/model/function_choice.h"

struct line_time {
    struct source_line at;
    struct module_address address; /* one of those that it has */
    struct sampled_time time, self;
};

/* Each list has the largest first. */
struct function_detail {
    struct sampled_time total;
    struct sampled_time self; /* with the code that is inlined into it */
    bool is_recursive;
    time_shares threads, callers, callees;
    ARRAY(struct line_time) lines;
    struct sampled_time without_line;
    bool has_addresses; /* estimated time in the kernel has none, and so no line */
};

void function_detail_init(struct function_detail *detail, const struct samples *samples,
                          const time_shares *functions);
void function_detail_finish(struct function_detail *detail);

/* A call tree as text. Names from the program cannot break a line, a column or a terminal. */
#pragma once

#include <stdio.h>

#include "common/stacks/call_tree.h"

#define TREE_TEXT_FUNCTIONS_HEADING \
    "self_ms\ttotal_ms\tself_running_ms\ttotal_running_ms\ttid\tthread\tmodule\tfunction\n"

/* Both return false when out of memory. The caller checks the stream. */
typedef bool tree_writer(FILE *out, const struct call_tree *tree, const struct tree_filter *filter);

/* One line for each stack: "thread;root;...;leaf MICROSECONDS". */
tree_writer tree_text_write_folded;

/* A table with a row for each function of each thread, whose columns are separated by tabs. */
tree_writer tree_text_write_functions;

/* Appends "leaf < caller < ...", with at most `depth` short names and no callers in system code. */
void tree_text_append_stack(struct text *text, const struct call_tree *tree, uint32_t node,
                            size_t depth);

/* The innermost node of a stack that is the program's, and not a system library's or a driver's. */
uint32_t tree_text_wait_caller(const struct call_tree *tree, uint32_t node);

/*
 * The node that that caller called, such as pthread_cond_wait: past inlined wrappers, and past any
 * library between it and an API call such as glXSwapBuffers.
 */
uint32_t tree_text_wait_entry(const struct call_tree *tree, uint32_t node);

/* One device's table: each figure of drawprof's beside the truth, and the reasons below. */
#pragma once

#include "cli/ui/printer.h"
#include "common/util/string_set.h"

enum result {
    RESULT_RIGHT,
    RESULT_WRONG,
    RESULT_NOT_MEASURED,
    RESULT_SHOWN, /* the figure has no right value */
    RESULT_COUNT,
};

struct results {
    struct text_table table;
    struct string_set reasons;
    unsigned *counts; /* by result */
};

struct results results_counted_in(unsigned counts[RESULT_COUNT]);

void results_add(struct results *results, const char *check, const char *truth, const char *found,
                 enum result result);

/* A sentence for below the table. It is printed once, however often it is given. */
void results_explain(struct results *results, const char *format, ...) PRINTF_LIKE(2, 3);

/* Prints them and frees them. */
void results_print(struct results *results, struct printer *printer);

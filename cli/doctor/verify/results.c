#include "cli/doctor/verify/results.h"

#include "common/util/checked_alloc.h"
#include "common/util/text.h"

struct results results_counted_in(unsigned counts[RESULT_COUNT])
{
    return (struct results){table_with("lRRll"), .counts = counts};
}

void results_add(struct results *results, const char *check, const char *truth, const char *found,
                 enum result result)
{
    static const char *const words[RESULT_COUNT] = {"ok", "WRONG", "not measured", ""};
    if (results->table.heading_rows == 0)
        TABLE_HEADING(&results->table, "check", "truth", "drawprof", " ", "result");
    TABLE_ROW(&results->table, check, truth, found, "", words[result]);
    results->counts[result]++;
}

void results_explain(struct results *results, const char *format, ...)
{
    char bytes[1024];
    struct text reason = TEXT_IN(bytes);
    TEXT_APPEND_ARGUMENTS(&reason, format);
    CHECK_ALLOC(string_set_add(&results->reasons, bytes));
}

void results_print(struct results *results, struct printer *printer)
{
    table_print(&results->table, printer);
    ARRAY_FOR_EACH (reason, &results->reasons.strings)
        print_sentence(printer, "  ! ", "%s", *reason);
    string_set_finish(&results->reasons);
    /* The next device takes a while. */
    fflush(printer->out);
}

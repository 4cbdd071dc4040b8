/* `report --function NAME` for a terminal. */
#include <inttypes.h>
#include <string.h>

#include "analysis/wording/missing_names.h"
#include "cli/report/function_view.h"
#include "cli/report/text.h"
#include "cli/ui/format.h"
#include "common/util/checked_alloc.h"

enum {
    THREADS_SHOWN = 3,
    MATCHES_SHOWN = 3,
    CALLS_SHOWN = 8,
    LINES_SHOWN = 12,
    LONGEST_TITLE = 72,
};

static struct formatted format_time(struct sampled_time time)
{
    return format_figure((double)sampled_time_us(time) / 1000);
}

static struct formatted format_unless_zero(uint64_t us)
{
    return us ? format_figure((double)us / 1000) : (struct formatted){""};
}

static struct formatted format_share(const struct function_view *view, struct sampled_time time)
{
    return format_percent(
        ratio_of((double)sampled_time_us(time), (double)sampled_time_us(view->detail.total)));
}

static void append_threads(struct text *words, const struct function_view *view,
                           const struct printer *printer)
{
    const time_shares *threads = &view->detail.threads;
    size_t shown = printer_rows(printer, threads->count, THREADS_SHOWN);
    text_append(words, threads->count > 1 ? " Threads: " : " Thread: ");
    for (size_t i = 0; i < shown; i++) {
        text_append(words, "%s%s", i ? ", " : "",
                    profile_sampled_thread_label(view->profile, threads->items[i].index));
        if (threads->count > 1)
            text_append(words, " %s", format_share(view, threads->items[i].time).text);
    }
    if (shown < threads->count)
        text_append(words, " and %zu more", threads->count - shown);
    text_append(words, ".");
}

static void print_summary(const struct function_view *view, struct printer *printer)
{
    const struct profile *profile = view->profile;
    const struct function_detail *detail = &view->detail;
    const struct call_tree *tree = samples_tree(profile->samples);
    const struct time_share *first = view->choice.chosen.items;
    const struct tree_function *function = &tree->functions.items[first->index];
    char buffer[FUNCTION_NAME_SIZE];
    const char *title = strlen(view->name) > LONGEST_TITLE
                            ? report_text_function_name(function, printer, buffer)
                            : view->name;
    if (view->choice.chosen.count == 1 && function->kind == FUNCTION_NAMED)
        print_heading(printer, title, "%sin %s", first->is_inlined ? "inlined, " : "",
                      tree->modules.items[function->module].name);
    else
        print_heading(printer, title, "%s", "");

    char bytes[2048];
    struct text words = TEXT_IN(bytes);
    text_append(&words, "%s ms sampled ", format_time(detail->total).text);
    if (profile->options.has_frame)
        text_append(&words, "in frame %" PRIu64, profile->options.frame);
    else
        text_append(&words, "in %s s", format_figure(profile_seconds(profile)).text);
    text_append(&words, ": %s ms self", format_time(detail->self).text);
    if (detail->total.blocked_us)
        text_append(&words, ", %s ms blocked", format_unless_zero(detail->total.blocked_us).text);
    text_append(&words, ".");
    append_threads(&words, view, printer);
    print_sentence(printer, "  ", "%s", bytes);
    if (detail->is_recursive)
        print_sentence(printer, "  ",
                       "It is recursive: callers are those of its outermost call, and callees and "
                       "lines those of its innermost.");
    if (view->choice.differs_in_types)
        print_sentence(printer, "! ", "None with the types that you gave was sampled.");
}

/* With whole names, since it is their types that differ. */
static void print_matches(const struct function_view *view, const time_shares *matches,
                          const char *heading, struct printer *printer)
{
    const struct call_tree *tree = samples_tree(view->profile->samples);
    struct text_table table = table_with("rnn");
    TABLE_HEADING(&table, "ms", heading, "module");
    ARRAY_FOR_EACH (match, matches) {
        const struct tree_function *function = &tree->functions.items[match->index];
        TABLE_ROW(&table, format_time(match->time).text, function->name,
                  tree->modules.items[function->module].name);
    }
    table_print_first(&table, printer, MATCHES_SHOWN, "functions");
}

static void print_calls(const struct function_view *view, const time_shares *calls,
                        const char *title, struct printer *printer)
{
    if (calls->count == 0) {
        print_heading(printer, title, "none sampled");
        return;
    }
    const struct call_tree *tree = samples_tree(view->profile->samples);
    uint32_t own_module = tree->functions.items[view->choice.chosen.items[0].index].module;
    print_heading(printer, title, "%s", "");
    struct text_table table = table_with("rrrnn");
    TABLE_HEADING(&table, "ms", "share", view->detail.total.blocked_us ? "blocked" : "", "function",
                  "");
    ARRAY_FOR_EACH (call, calls) {
        const struct tree_function *function = &tree->functions.items[call->index];
        const char *remark = function->kind != FUNCTION_NAMED ? ""
                             : call->is_inlined               ? "inlined"
                             : function->module != own_module
                                 ? tree->modules.items[function->module].name
                                 : "";
        char buffer[FUNCTION_NAME_SIZE];
        TABLE_ROW(&table, format_time(call->time).text, format_share(view, call->time).text,
                  format_unless_zero(call->time.blocked_us).text,
                  report_text_function_name(function, printer, buffer), remark);
    }
    table_print_first(&table, printer, CALLS_SHOWN, "functions");
}

static void print_file(struct function_view *view, const struct line_time *lines, size_t count,
                       struct printer *printer)
{
    const struct source_file *file = source_files_get(&view->sources, lines);
    print_heading(printer, "Lines", "%s", file->name);
    if (!file->path)
        print_sentence(printer, "  > ", "The file is not here; --source-dir DIR looks elsewhere.");
    else if (view->sources.folder && strcmp(file->path, file->name) != 0)
        print_sentence(printer, "  ", "Read from %s", file->path);
    if (file->is_newer)
        print_sentence(printer, "  ! ",
                       "The file is newer than the binary, so its lines may have moved.");

    struct text_table table = table_with("rrrrn");
    TABLE_HEADING(&table, "ms", "share", "self", "line", "");
    for (const struct line_time *line = lines; line < lines + count; line++) {
        char text[SOURCE_LINE_SIZE];
        source_file_line(file, line->at.line, text);
        TABLE_ROW(&table, format_time(line->time).text, format_share(view, line->time).text,
                  format_unless_zero(sampled_time_us(line->self)).text,
                  format_text("%" PRIu32, line->at.line).text, text);
    }
    table_print(&table, printer);
}

static int compare_places(const void *left, const void *right)
{
    const struct line_time *a = left, *b = right;
    int by_file = strcmp(a->at.file, b->at.file);
    return by_file ? by_file : COMPARE(a->at.line, b->at.line);
}

/* The costliest lines, in the order of their files. */
static void print_lines(struct function_view *view, struct printer *printer)
{
    const struct function_detail *detail = &view->detail;
    ARRAY(struct line_time) shown = {0};
    for (size_t i = 0; i < printer_rows(printer, detail->lines.count, LINES_SHOWN); i++)
        CHECK_ALLOC(ARRAY_PUSH(&shown, detail->lines.items[i]));
    ARRAY_SORT(&shown, compare_places);
    for (size_t first = 0, end = 0; first < shown.count; first = end) {
        while (end < shown.count &&
               strcmp(shown.items[end].at.file, shown.items[first].at.file) == 0)
            end++;
        print_file(view, shown.items + first, end - first, printer);
    }
    print_left_out(printer, detail->lines.count - shown.count, "lines");
    if (sampled_time_us(detail->without_line))
        print_sentence(printer, "  ", "%s ms have no known line.",
                       format_time(detail->without_line).text);
    ARRAY_FINISH(&shown);
}

static void print_no_lines(const struct function_view *view, struct printer *printer)
{
    const struct call_tree *tree = samples_tree(view->profile->samples);
    const struct tree_function *function =
        &tree->functions.items[view->choice.chosen.items[0].index];
    const struct tree_module *module = &tree->modules.items[function->module];
    print_heading(printer, "Lines", "not known");
    char bytes[FUNCTION_NAME_SIZE];
    struct text advice = TEXT_IN(bytes);
    if (function->kind == FUNCTION_UNNAMED && missing_names_advise(&advice, module))
        print_sentence(printer, "  > ", "%s", bytes);
    else if (function->kind == FUNCTION_NAMED && module->name[0] != '[' &&
             view->detail.has_addresses)
        print_sentence(printer, "  > ",
                       "They need the debug information (-g) of the very build of %s that ran: in "
                       "its file, under --debug-dir DIR or from DEBUGINFOD_URLS.",
                       module->name);
}

void report_text_function(struct function_view *view, struct printer *printer)
{
    print_summary(view, printer);
    if (view->choice.chosen.count > 1)
        print_matches(view, &view->choice.chosen, "merged here", printer);
    if (view->choice.others.count)
        print_matches(view, &view->choice.others, "also matched, and left out", printer);
    print_calls(view, &view->detail.callers, "Callers", printer);
    print_calls(view, &view->detail.callees, "Callees", printer);
    if (view->detail.lines.count)
        print_lines(view, printer);
    else
        print_no_lines(view, printer);
}

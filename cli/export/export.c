#include "cli/export/export.h"

#include <string.h>

#include "cli/captures/debug_download.h"
#include "cli/commands.h"
#include "cli/options/options.h"
#include "cli/ui/messages.h"

static const struct export_format {
    const char *name;
    exporter *write;
    const char *summary;
} formats[] = {
    {"folded", export_folded, "a line for each stack, for flame graphs and speedscope"},
    {"functions", export_functions, "a table of each function's self and total time"},
    {"perfetto", export_perfetto, "a timeline of all threads and the GPU, with stack samples"},
    {"trace", export_trace, "a timeline without stack samples, in trace-event JSON"},
    {"csv", export_csv, "a row for each frame, with PresentMon's column names"},
    {"seconds", export_seconds, "a row for each second, as CSV, also of what was not kept"},
};

static void write_usage(struct text usage)
{
    text_append(&usage,
                "usage: drawprof export FORMAT [FILE] [OPTIONS]\n\n"
                "Writes a capture for other tools. Without FILE it takes the newest capture.\n\n");
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        text_append(&usage, "  %-17s%s\n", formats[i].name, formats[i].summary);
    text_append(&usage, "\n");
}

static const struct export_format *find_format(const char *command, const char *name)
{
    char bytes[128];
    struct text names = TEXT_IN(bytes);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (name && strcmp(name, formats[i].name) == 0)
            return &formats[i];
        text_append(&names, "%s%s", i ? ", " : "", formats[i].name);
    }
    if (name)
        usage_error(command, "there is no format \"%s\"; the formats are %s", name, bytes);
    usage_error(command, "name a format: %s", bytes);
}

bool export_takes_thread(const struct export_request *request, const struct cpu_thread *thread)
{
    return tree_filter_takes_thread(&request->filter,
                                    &(struct tree_thread){thread->tid, thread->name});
}

void export_check_thread(const struct export_request *request, const struct cpu_profile *cpu)
{
    char bytes[1024];
    struct text names = TEXT_IN(bytes);
    ARRAY_FOR_EACH (thread, &cpu->threads) {
        if (export_takes_thread(request, thread))
            return;
        text_append(&names, "%s'%s'", names.length ? ", " : "", thread->name);
    }
    if (request->filter.thread)
        fail("no thread that calls the API matches '%s'; there are %s", request->filter.thread,
             names.length ? bytes : "none");
}

void export_tell_warnings(const struct profile *profile)
{
    ARRAY_FOR_EACH (warning, &profile->warnings.strings)
        tell("%s", *warning);
}

int command_export(int argc, char **argv)
{
    struct export_request request = {.options = WHOLE_CAPTURE};
    request.options.download = debug_download;
    request.options.cuts_slices = true;
    const struct option_row rows[] = {
        {"out", "OUT", "write to this file, not to standard output", OPTION_TEXT, &request.output,
         .letter = 'o'},
        {"thread", "GLOB", "only threads with this name or id", OPTION_TEXT,
         &request.filter.thread},
        {"stalls", NULL, "only samples taken during stalls; in csv, only frames that stalled",
         OPTION_FLAG, &request.filter.stalls},
        FROM_OPTION(&request.options.from),
        TO_OPTION(&request.options.to),
        DEBUG_DIR_OPTION(&request.options.debug_dir),
    };
    char usage[1024];
    write_usage(TEXT_IN(usage));
    struct command_syntax syntax = {usage, rows, COUNT_OF(rows)};
    char **operands = options_parse(&syntax, argc, argv);
    if (!operands)
        return options_print_help(&syntax);
    check_range(argv[0], request.options.from, request.options.to);
    output_check_name(argv[0], "--out", request.output);
    if (output_is_standard(request.output))
        request.output = NULL;

    const struct export_format *format = find_format(argv[0], operands[0]);
    request.capture = optional_operand(argv[0], operands + 1);
    format->write(&request);
    return EXIT_SUCCESS;
}

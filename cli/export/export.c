#include "cli/export/export.h"

#include <string.h>

#include "cli/captures/captures.h"
#include "cli/commands.h"
#include "cli/options/options.h"
#include "cli/ui/messages.h"

static const struct format {
    const char *name;
    exporter *write;
    const char *summary;
} formats[] = {
    {"folded", export_folded, "a line for each stack, for flame graphs and speedscope"},
    {"functions", export_functions, "a table of each function's self and total time"},
    {"trace", export_trace, "a timeline in trace-event JSON, for Perfetto and speedscope"},
    {"csv", export_csv, "a row for each frame, with PresentMon's column names"},
};

static void print_help(void)
{
    fputs("usage: drawprof export FORMAT [FILE] [OPTIONS]\n\n"
          "Writes a capture for other tools. Without FILE it takes the newest capture.\n\n",
          stdout);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        printf("  %-17s%s\n", formats[i].name, formats[i].summary);
    fputs("\n"
          "  -o, --out OUT    write to this file, not to standard output\n"
          "  --thread GLOB    only threads with this name or id\n"
          "  --stalls         only samples taken during stalls; in csv, only frames that stalled\n"
          "  --from S         leave out what came before second S\n"
          "  --to S           leave out what came after second S\n" DEBUG_DIR_HELP,
          stdout);
}

static const struct format *find_format(const char *command, const char *name)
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

/* Returns false if the user asks for help. */
static bool read_options(int argc, char **argv, struct export_request *request)
{
    enum {
        THREAD = 256,
        STALLS,
        FROM,
        TO,
        DEBUG_DIR
    };
    static const struct option options[] = {
        {"out", required_argument, NULL, 'o'}, {"thread", required_argument, NULL, THREAD},
        {"stalls", no_argument, NULL, STALLS}, {"from", required_argument, NULL, FROM},
        {"to", required_argument, NULL, TO},   {"debug-dir", required_argument, NULL, DEBUG_DIR},
        {"help", no_argument, NULL, 'h'},      {0},
    };
    for (int option; (option = next_option(argc, argv, ":ho:", options)) != -1;) {
        switch (option) {
        case 'o':
            request->output = output_is_standard(optarg) ? NULL : optarg;
            break;
        case THREAD:
            request->filter.thread = optarg;
            break;
        case STALLS:
            request->filter.stalls = true;
            break;
        case FROM:
            request->options.from_ns = option_seconds_as_ns(argv[0], "--from");
            break;
        case TO:
            request->options.to_ns = option_seconds_as_ns(argv[0], "--to");
            break;
        case DEBUG_DIR:
            request->options.debug_dir = option_debug_dir(argv[0]);
            break;
        default:
            return false;
        }
    }
    check_range(argv[0], &request->options);
    return true;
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
    if (!read_options(argc, argv, &request)) {
        print_help();
        return EXIT_SUCCESS;
    }
    const struct format *format = find_format(argv[0], optind < argc ? argv[optind++] : NULL);
    request.capture = optional_operand(argc, argv);
    format->write(&request);
    return EXIT_SUCCESS;
}

#include <inttypes.h>
#include <string.h>

#include "cli/captures/capture_load.h"
#include "cli/captures/debug_download.h"
#include "cli/captures/output.h"
#include "cli/commands.h"
#include "cli/options/options.h"
#include "cli/report/html/html_report.h"
#include "cli/report/json.h"
#include "cli/report/text.h"
#include "cli/ui/messages.h"

static const char usage[] =
    "usage: drawprof report [FILE] [OPTIONS]\n\n"
    "Says where the time of a capture went. Without FILE it takes the newest capture.\n\n";

struct report_request {
    struct profile_options options;
    uint64_t leaves;
    const char *html, *function, *source_dir;
    bool everything, json, seconds;
};

/* What the page does not show is printed as well. */
static bool asks_beyond_the_page(const struct report_request *request)
{
    return request->json || request->seconds || request->leaves || request->function ||
           request->options.has_frame;
}

static void require_frame(const struct profile *profile)
{
    const struct frame_table *frames = &profile->frames;
    uint64_t index = profile->options.frame;
    const struct frame *frame = frame_table_find(frames, index);
    if (frames->all.count == 0)
        fail("there is no frame %" PRIu64 ": %s", index,
             profile->outline.gaps.all.count ? "none was recorded" : "nothing was presented");
    uint64_t last = frames->all.items[frames->all.count - 1].index;
    if (!frame && profile->outline.gaps.all.count > 0)
        fail("the capture lacks frame %" PRIu64
             ": it was not kept, or not recorded; the last that it has is frame %" PRIu64,
             index, last);
    if (index > last)
        fail("there is no frame %" PRIu64 ": the last is frame %" PRIu64, index, last);
    if (!frame)
        fail("the record of frame %" PRIu64 " was dropped", index);
    if (!options_include(&profile->options, frame->end_ns))
        fail("frame %" PRIu64 " ends at %.3f s, outside --from and --to", index,
             (double)frame->end_ns / NS_PER_S);
}

/* Here and below, `function` is NULL unless one is asked for. */
static void print_json(const struct profile *profile, const struct report_request *request,
                       struct function_view *function)
{
    json_t *report = report_json(profile, request->seconds);
    if (request->leaves)
        json_put(report, "leaves", report_json_leaves(profile, request->leaves));
    if (request->options.has_frame)
        json_put(report, "frame", report_json_frame(profile, profile->hitches.chosen));
    if (function)
        json_put(report, "function", report_json_function(function));
    json_print(report, stdout);
}

static void print_text(const struct profile *profile, const struct report_request *request,
                       struct function_view *function)
{
    struct printer printer = printer_to(stdout, request->everything);
    if (function)
        report_text_function(function, &printer);
    else if (request->options.has_frame)
        report_text_frame(profile, profile->hitches.chosen, &printer);
    else
        report_text(profile, &printer);
    if (request->leaves)
        report_text_leaves(profile, request->leaves, &printer);
    if (request->seconds)
        report_text_seconds(profile, &printer);
}

int command_report(int argc, char **argv)
{
    struct report_request request = {WHOLE_CAPTURE};
    request.options.download = debug_download;
    const struct option_row rows[] = {
        ALL_OPTION(&request.everything),
        JSON_OPTION(&request.json),
        {"html", "OUT", "write one page that works offline", OPTION_TEXT, &request.html},
        {"seconds", NULL, "add the figures of each second", OPTION_FLAG, &request.seconds},
        {"frame", "N", "show frame N in full, beside a normal one", OPTION_COUNT,
         &request.options.frame, .given = &request.options.has_frame},
        FROM_OPTION(&request.options.from),
        TO_OPTION(&request.options.to),
        {"function", "NAME", "show a function's callers, callees and source lines", OPTION_TEXT,
         &request.function},
        {"leaves", "N", "add the N addresses that were sampled most", OPTION_COUNT,
         &request.leaves},
        STAGES_OPTION(&request.options.stage_rules),
        DEBUG_DIR_OPTION(&request.options.debug_dir),
        {"source-dir", "DIR", "look here for the source files of --function", OPTION_READABLE,
         &request.source_dir},
    };
    struct command_syntax syntax = {usage, rows, COUNT_OF(rows), .reads_past_help = true};
    char **operands = options_parse(&syntax, argc, argv);
    check_range(argv[0], request.options.from, request.options.to);
    output_check_name(argv[0], "--html", request.html);
    if (request.html && output_is_standard(request.html) && asks_beyond_the_page(&request))
        usage_error(argv[0], "--html - leaves no room for --json, --seconds, --frame, --function "
                             "or --leaves; name a file");
    if (request.function && !request.function[strspn(request.function, " ")])
        usage_error(argv[0], "--function needs a name");
    if (!operands)
        return options_print_help(&syntax);

    request.options.keeps_addresses = request.function;
    request.options.keeps_ranges = request.html;
    struct profile profile;
    capture_load(&profile, optional_operand(argv[0], operands), &request.options);
    if (request.options.has_frame)
        require_frame(&profile);
    struct function_view view, *function = request.function ? &view : NULL;
    if (function && !function_view_init(function, &profile, request.function, request.source_dir))
        exit(EXIT_FAILURE);
    if (request.html)
        html_report_write(&profile, request.html);
    if (request.json)
        print_json(&profile, &request, function);
    else if (!request.html || asks_beyond_the_page(&request))
        print_text(&profile, &request, function);
    if (function)
        function_view_finish(function);
    profile_finish(&profile);
    return EXIT_SUCCESS;
}

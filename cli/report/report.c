#include <inttypes.h>

#include "cli/captures/captures.h"
#include "cli/captures/output.h"
#include "cli/commands.h"
#include "cli/options/options.h"
#include "cli/report/html/html_report.h"
#include "cli/report/json.h"
#include "cli/report/text.h"
#include "cli/ui/messages.h"

static const char help[] =
    "usage: drawprof report [FILE] [OPTIONS]\n\n"
    "Says where the time of a capture went. Without FILE it takes the newest capture.\n\n"
    "  --all            leave no row out\n"
    "  --json           print JSON, for scripts\n"
    "  --html OUT       write one page that works offline\n"
    "  --seconds        add the figures of each second\n"
    "  --frame N        show frame N in full, beside a normal one\n"
    "  --from S         leave out what came before second S\n"
    "  --to S           leave out what came after second S\n"
    "  --leaves N       add the N addresses that were sampled most\n" STAGES_HELP DEBUG_DIR_HELP;

struct request {
    struct profile_options options;
    size_t leaves;
    const char *html;
    bool everything, json, seconds, help;
};

/* What the page does not show is printed as well. */
static bool asks_beyond_the_page(const struct request *request)
{
    return request->json || request->seconds || request->leaves || request->options.has_frame;
}

static struct request read_request(int argc, char **argv)
{
    enum {
        ALL = 256,
        JSON,
        HTML,
        SECONDS,
        FRAME,
        FROM,
        TO,
        LEAVES,
        STAGES,
        DEBUG_DIR
    };
    static const struct option options[] = {
        {"all", no_argument, NULL, ALL},
        {"json", no_argument, NULL, JSON},
        {"html", required_argument, NULL, HTML},
        {"seconds", no_argument, NULL, SECONDS},
        {"frame", required_argument, NULL, FRAME},
        {"from", required_argument, NULL, FROM},
        {"to", required_argument, NULL, TO},
        {"leaves", required_argument, NULL, LEAVES},
        {"stages", required_argument, NULL, STAGES},
        {"debug-dir", required_argument, NULL, DEBUG_DIR},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct request request = {WHOLE_CAPTURE};
    for (int option; (option = next_option(argc, argv, ":h", options)) != -1;) {
        switch (option) {
        case ALL:
            request.everything = true;
            break;
        case JSON:
            request.json = true;
            break;
        case HTML:
            request.html = optarg;
            break;
        case SECONDS:
            request.seconds = true;
            break;
        case FRAME:
            request.options.has_frame = true;
            request.options.frame = option_count(argv[0], "--frame");
            break;
        case FROM:
            request.options.from_ns = option_seconds_as_ns(argv[0], "--from");
            break;
        case TO:
            request.options.to_ns = option_seconds_as_ns(argv[0], "--to");
            break;
        case LEAVES:
            request.leaves = (size_t)option_count(argv[0], "--leaves");
            break;
        case STAGES:
            request.options.stage_rules = option_stage_rules(argv[0], optarg);
            break;
        case DEBUG_DIR:
            request.options.debug_dir = option_debug_dir(argv[0]);
            break;
        default:
            request.help = true;
        }
    }
    check_range(argv[0], &request.options);
    if (request.html && output_is_standard(request.html) && asks_beyond_the_page(&request))
        usage_error(
            argv[0],
            "--html - leaves no room for --json, --seconds, --frame or --leaves; name a file");
    return request;
}

static void require_frame(const struct profile *profile)
{
    const struct frame_table *frames = &profile->frames;
    uint64_t index = profile->options.frame;
    const struct frame *frame = frame_table_find(frames, index);
    if (frames->all.count == 0)
        fail("there is no frame %" PRIu64 ": nothing was presented", index);
    uint64_t last = frames->all.items[frames->all.count - 1].index;
    if (index > last)
        fail("there is no frame %" PRIu64 ": the last is frame %" PRIu64, index, last);
    if (!frame)
        fail("the record of frame %" PRIu64 " was dropped", index);
    if (!options_include(&profile->options, frame->end_ns))
        fail("frame %" PRIu64 " ends at %.3f s, outside --from and --to", index,
             (double)frame->end_ns / NS_PER_S);
}

static void print_json(const struct profile *profile, const struct request *request)
{
    json_t *report = report_json(profile, request->seconds);
    if (request->leaves)
        json_put(report, "leaves", report_json_leaves(profile, request->leaves));
    if (request->options.has_frame)
        json_put(report, "frame", report_json_frame(profile, profile->hitches.chosen));
    json_print(report, stdout);
}

static void print_text(const struct profile *profile, const struct request *request)
{
    struct printer printer = printer_to(stdout, request->everything);
    if (request->options.has_frame)
        report_text_frame(profile, profile->hitches.chosen, &printer);
    else
        report_text(profile, &printer);
    if (request->leaves)
        report_text_leaves(profile, request->leaves, &printer);
    if (request->seconds)
        report_text_windows(profile, &printer);
}

int command_report(int argc, char **argv)
{
    struct request request = read_request(argc, argv);
    if (request.help) {
        fputs(help, stdout);
        return EXIT_SUCCESS;
    }

    struct profile profile;
    capture_load(&profile, optional_operand(argc, argv), &request.options);
    if (request.options.has_frame)
        require_frame(&profile);
    if (request.html)
        html_report_write(&profile, request.html);
    if (request.json)
        print_json(&profile, &request);
    else if (!request.html || asks_beyond_the_page(&request))
        print_text(&profile, &request);
    profile_finish(&profile);
    return EXIT_SUCCESS;
}

#include "cli/captures.h"
#include "cli/commands.h"
#include "cli/report_json.h"
#include "cli/report_samples.h"
#include "cli/report_text.h"
#include "cli/sample_options.h"
#include "cli/usage.h"

static const char help[] =
    "usage: drawprof report [FILE] [OPTIONS]\n\n"
    "Says where the time of a capture went. Without FILE it takes the newest capture.\n\n"
    "  --all            leave no row out\n"
    "  --json           print JSON, for scripts\n"
    "  --seconds        add the figures of each second\n"
    "  --from S         leave out what came before second S\n"
    "  --to S           leave out what came after second S\n"
    "  --leaves N       add the N addresses that were sampled most\n" STAGES_HELP DEBUG_DIR_HELP;

struct request {
    struct profile_options options;
    size_t leaves;
    bool everything, json, seconds, help;
};

static struct request read_request(int argc, char **argv)
{
    enum {
        ALL = 256,
        JSON,
        SECONDS,
        FROM,
        TO,
        LEAVES,
        STAGES,
        DEBUG_DIR
    };
    static const struct option options[] = {
        {"all", no_argument, NULL, ALL},
        {"json", no_argument, NULL, JSON},
        {"seconds", no_argument, NULL, SECONDS},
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
        case SECONDS:
            request.seconds = true;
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
    return request;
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
    if (request.json) {
        json_t *report = report_json(&profile, request.seconds);
        if (request.leaves)
            json_put(report, "leaves", report_json_leaves(&profile, request.leaves));
        json_print(report, stdout);
    } else {
        struct printer printer = printer_to(stdout, request.everything);
        report_text(&profile, &printer);
        if (request.leaves)
            report_text_leaves(&profile, request.leaves, &printer);
        if (request.seconds)
            report_text_windows(&profile, &printer);
    }
    profile_finish(&profile);
    return EXIT_SUCCESS;
}

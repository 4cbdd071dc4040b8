#include "cli/captures.h"
#include "cli/commands.h"
#include "cli/report_json.h"
#include "cli/report_text.h"
#include "cli/usage.h"

static const char help[] =
    "usage: drawprof report [FILE] [OPTIONS]\n\n"
    "Says where the time of a capture went. Without FILE it takes the newest capture.\n\n"
    "  --all            leave no row out\n"
    "  --json           print JSON, for scripts\n"
    "  --seconds        add the figures of each second\n"
    "  --from S         leave out what came before second S\n"
    "  --to S           leave out what came after second S\n";

struct request {
    struct profile_options options;
    bool everything, json, seconds, help;
};

static struct request read_request(int argc, char **argv)
{
    enum {
        ALL = 256,
        JSON,
        SECONDS,
        FROM,
        TO
    };
    static const struct option options[] = {
        {"all", no_argument, NULL, ALL},
        {"json", no_argument, NULL, JSON},
        {"seconds", no_argument, NULL, SECONDS},
        {"from", required_argument, NULL, FROM},
        {"to", required_argument, NULL, TO},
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
        json_print(report_json(&profile, request.seconds), stdout);
    } else {
        struct printer printer = printer_to(stdout, request.everything);
        report_text(&profile, &printer);
        if (request.seconds)
            report_text_windows(&profile, &printer);
    }
    profile_finish(&profile);
    return EXIT_SUCCESS;
}

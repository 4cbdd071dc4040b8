#include <math.h>

#include "cli/captures/capture_load.h"
#include "cli/commands.h"
#include "cli/diff/output.h"
#include "cli/options/options.h"
#include "cli/ui/messages.h"

static const char help[] =
    "usage: drawprof diff BEFORE AFTER [OPTIONS]\n\n"
    "Says what changed per frame between two captures, largest first.\n\n"
    "  --fail-over P    exit 1 if the median frame is more than P percent slower\n"
    "  --all            leave no row out\n"
    "  --json           print JSON, for scripts\n" STAGES_HELP DEBUG_DIR_HELP;

struct request {
    struct profile_options options;
    double limit_percent; /* or NAN */
    bool everything, json, help;
};

static struct request read_request(int argc, char **argv)
{
    static const struct option options[] = {
        {"fail-over", required_argument, NULL, 'f'},
        {"all", no_argument, NULL, 'a'},
        {"json", no_argument, NULL, 'j'},
        {"stages", required_argument, NULL, 's'},
        {"debug-dir", required_argument, NULL, 'd'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct request request = {WHOLE_CAPTURE, NAN};
    for (int option; (option = next_option(argc, argv, ":h", options)) != -1;) {
        request.everything |= option == 'a';
        request.json |= option == 'j';
        request.help |= option == 'h';
        if (option == 'f')
            request.limit_percent = option_number(argv[0], "--fail-over", 0, 1e6);
        else if (option == 's')
            request.options.stage_rules = option_stage_rules(argv[0], optarg);
        else if (option == 'd')
            request.options.debug_dir = option_debug_dir(argv[0]);
    }
    if (!request.help && argc - optind != 2)
        usage_error(argv[0], "name two captures: the one before and the one after");
    return request;
}

static void side_load(struct diff_side *side, const char *path,
                      const struct profile_options *options)
{
    struct capture_walk walk;
    capture_walk_init(&walk, &side->profile, path, options);
    run_costs_init(&side->costs);
    while (capture_walk_next(&walk))
        run_costs_follow(&side->costs, &side->profile);
}

static void side_finish(struct diff_side *side)
{
    run_costs_finish(&side->costs);
    profile_finish(&side->profile);
}

/* A run without frames must not pass for one that got no slower. */
static bool is_within_limit(const struct diff *diff, double limit_percent)
{
    fflush(stdout);
    if (!diff->median) {
        tell("--fail-over cannot compare frame times: a capture has no frames");
        return false;
    }
    /* Frame times are floats: exactly the limit must not come out a hair above it. */
    double percent = 100 * change_share(diff->median);
    if (percent <= limit_percent + 1e-4)
        return true;
    tell("the median frame is %.1f%% slower, which is over the limit of %g%%%s", percent,
         limit_percent,
         diff->median->significance == CHANGE_WITHIN_NOISE
             ? "; that is within the noise, so longer or steadier runs may pass"
             : "");
    return false;
}

int command_diff(int argc, char **argv)
{
    struct request request = read_request(argc, argv);
    if (request.help) {
        fputs(help, stdout);
        return EXIT_SUCCESS;
    }

    struct diff_side before, after;
    side_load(&before, argv[optind], &request.options);
    side_load(&after, argv[optind + 1], &request.options);
    struct diff diff;
    diff_init(&diff, &before, &after);
    struct printer printer = printer_to(stdout, request.everything);
    if (request.json)
        json_print(diff_json(&diff, &before.profile, &after.profile), stdout);
    else
        diff_text(&diff, &before.profile, &after.profile, &printer);

    bool passes = isnan(request.limit_percent) || is_within_limit(&diff, request.limit_percent);
    diff_finish(&diff);
    side_finish(&after);
    side_finish(&before);
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}

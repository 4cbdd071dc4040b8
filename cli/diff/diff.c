#include "cli/captures/capture_load.h"
#include "cli/captures/captures.h"
#include "cli/captures/debug_download.h"
#include "cli/commands.h"
#include "cli/diff/fail_limits.h"
#include "cli/diff/output.h"
#include "cli/options/options.h"
#include "cli/ui/messages.h"

static const char usage[] = "usage: drawprof diff BEFORE AFTER [OPTIONS]\n\n"
                            "Says what changed per frame between two captures, largest first.\n\n";

static void side_load(struct diff_side *side, const char *path,
                      const struct profile_options *options)
{
    struct capture_walk walk;
    capture_walk_init(&walk, &side->profile, path, options);
    run_costs_init(&side->costs);
    while (capture_walk_next(&walk)) {
        run_costs_follow(&side->costs, &side->profile);
        run_costs_add_record(&side->costs, &walk.record);
    }
}

static void side_finish(struct diff_side *side)
{
    run_costs_finish(&side->costs);
    profile_finish(&side->profile);
}

int command_diff(int argc, char **argv)
{
    struct profile_options options = WHOLE_CAPTURE;
    options.download = debug_download;
    double limit_percent = 0, work_limit_percent = 0;
    bool has_limit = false, has_work_limit = false, everything = false, json = false;
    const struct option_row rows[] = {
        {"fail-over", "P", "exit 1 if the median frame is more than P percent slower",
         OPTION_PERCENT, &limit_percent, .given = &has_limit},
        {"fail-work-over", "P", "exit 1 if a frame's CPU or GPU work grew by over P percent",
         OPTION_PERCENT, &work_limit_percent, .given = &has_work_limit},
        ALL_OPTION(&everything),
        JSON_OPTION(&json),
        STAGES_OPTION(&options.stage_rules),
        DEBUG_DIR_OPTION(&options.debug_dir),
    };
    struct command_syntax syntax = {usage, rows, COUNT_OF(rows), .reads_past_help = true};
    char **operands = options_parse(&syntax, argc, argv);
    if (!operands)
        return options_print_help(&syntax);
    if (!operands[0] || !operands[1] || operands[2])
        usage_error(argv[0], "name two captures: the one before and the one after");
    if (capture_is_standard_input(operands[0]) && capture_is_standard_input(operands[1]))
        usage_error(argv[0], "only one of the two captures can come from standard input");

    struct diff_side before, after;
    side_load(&before, operands[0], &options);
    side_load(&after, operands[1], &options);
    struct diff diff;
    diff_init(&diff, &before, &after);
    struct printer printer = printer_to(stdout, everything);
    if (json)
        json_print(diff_json(&diff, &before.profile, &after.profile), stdout);
    else
        diff_text(&diff, &before.profile, &after.profile, &printer);

    fflush(stdout);
    bool passes = !has_limit || diff_frame_time_passes(&diff, limit_percent);
    passes &= !has_work_limit || diff_work_passes(&diff, work_limit_percent);
    diff_finish(&diff);
    side_finish(&after);
    side_finish(&before);
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}

#include <string.h>

#include "cli/captures/capture_load.h"
#include "cli/commands.h"
#include "cli/report/text.h"
#include "cli/run/child.h"
#include "cli/run/game_capture.h"
#include "cli/run/installation.h"
#include "cli/run/late_recordings.h"
#include "cli/run/names_after_exit.h"
#include "cli/run/no_capture.h"
#include "cli/run/run_captures.h"
#include "cli/run/sandbox.h"
#include "cli/run/settings_options.h"
#include "cli/ui/messages.h"
#include "common/os/clock.h"

static void print_report(const capture_list *captures, const struct found_capture *game)
{
    struct profile profile;
    if (capture_try_load(&profile, game->path, &WHOLE_CAPTURE)) {
        struct printer printer = printer_to(stderr, false);
        printer.started = true;
        report_text(&profile, &printer);
        profile_finish(&profile);
        fputc('\n', stderr);
    }
    tell("the capture is %s", game->path);
    ARRAY_FOR_EACH (capture, captures) {
        if (capture != game)
            tell("another process recorded %s", capture->path);
    }
}

/* Where there is a capture, the library has told them already. */
static void tell_mistakes(const char *lines)
{
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
        tell("%.*s", (int)(end - lines), lines);
}

struct watched {
    struct run_captures *run;
    struct sandbox *sandbox;
};

static unsigned watch(void *context)
{
    const struct watched *watched = context;
    unsigned ms = run_captures_watch(watched->run);
    if (!watched->run->first_seen[0])
        sandbox_watch(watched->sandbox);
    return ms;
}

static struct child_end run_to_end(const char *name, struct run_captures *run,
                                   struct sandbox *sandbox)
{
    if (!sandbox->command)
        return (struct child_end){false, EXIT_USAGE};
    struct watched watched = {run, sandbox};
    struct child_end end = child_run(sandbox->command, watch, &watched);
    if (end.started)
        wait_for_late_recordings(run, name, end, watch, &watched);
    child_finish();
    return end;
}

int command_run(int argc, char **argv)
{
    static struct run_settings settings;
    char **program = settings_options_read(argc, argv, &settings);
    if (!program)
        return EXIT_SUCCESS;

    struct installation installation = installation_find();
    struct run_captures run = run_captures_prepare(&settings);
    installation_enable(&installation, settings.api);
    installation_warn(&installation, settings.api);
    struct sandbox sandbox = sandbox_open(program, &installation, &settings);
    const char *name = sandbox.app ?: program[0];
    uint64_t start_ns = os_monotonic_ns();
    struct child_end end = run_to_end(name, &run, &sandbox);
    if (!end.started)
        run_captures_restore(&run);

    /* Where the capture could not be written, the library has already said why. */
    bool unwritten = false;
    capture_list captures = run_captures_find(&run, &unwritten);
    uint64_t max_bytes = (uint64_t)(settings.settings.max_mb * 1024 * 1024);
    /* A sandbox has its own process ids and its own /tmp, so a map out here is another's. */
    for (size_t i = 0; i < captures.count && !sandbox.app; i++)
        add_names_after_exit(captures.items[i].path, start_ns, max_bytes);
    if (captures.count > 0) {
        print_report(&captures, game_capture_among(&captures, end));
    } else {
        tell_mistakes(settings.problems);
        if (end.started && run.places.count > 0)
            explain_no_capture(name, &settings, &run, &installation, &sandbox, &end, unwritten);
    }
    ARRAY_FINISH(&captures);
    ARRAY_FINISH(&run.places);
    return end.status;
}

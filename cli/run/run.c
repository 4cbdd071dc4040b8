#include <string.h>

#include "cli/captures/capture_load.h"
#include "cli/commands.h"
#include "cli/report/text.h"
#include "cli/run/child.h"
#include "cli/run/installation.h"
#include "cli/run/late_recordings.h"
#include "cli/run/names_after_exit.h"
#include "cli/run/no_capture.h"
#include "cli/run/run_captures.h"
#include "cli/run/sandbox.h"
#include "cli/run/settings_options.h"
#include "cli/ui/messages.h"
#include "common/os/clock.h"

static void print_report(const capture_list *captures)
{
    struct profile profile;
    if (capture_try_load(&profile, captures->items[0].path, &WHOLE_CAPTURE)) {
        struct printer printer = printer_to(stderr, false);
        printer.started = true;
        report_text(&profile, &printer);
        profile_finish(&profile);
        fputc('\n', stderr);
    }
    ARRAY_FOR_EACH (capture, captures)
        tell("%s %s", capture == captures->items ? "the capture is" : "another process recorded",
             capture->path);
}

/* Where there is a capture, the library has told them already. */
static void tell_mistakes(const char *lines)
{
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1)
        tell("%.*s", (int)(end - lines), lines);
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
    char **command = sandbox_command(program, &installation, &settings);
    uint64_t start_ns = os_monotonic_ns();
    struct child_end end = child_run(command, run_captures_watch, &run);
    if (end.started)
        wait_for_late_recordings(&run, program[0], end);
    else
        run_captures_restore(&run);
    child_finish();

    /* Where the capture could not be written, the library has already said why. */
    bool unwritten = false;
    capture_list captures = run_captures_find(&run, &unwritten);
    uint64_t max_bytes = (uint64_t)(settings.settings.max_mb * 1024 * 1024);
    /* A sandbox has its own process ids and its own /tmp, so a map out here is another's. */
    for (size_t i = 0; i < captures.count && command == program; i++)
        add_names_after_exit(captures.items[i].path, start_ns, max_bytes);
    if (captures.count > 0) {
        print_report(&captures);
    } else {
        tell_mistakes(settings.problems);
        if (end.started && run.places.count > 0)
            explain_no_capture(program[0], &settings, &run, &installation, &end, unwritten);
    }
    ARRAY_FINISH(&captures);
    ARRAY_FINISH(&run.places);
    return end.status;
}

#include <errno.h>
#include <string.h>

#include "cli/captures/capture_load.h"
#include "cli/commands.h"
#include "cli/report/text.h"
#include "cli/run/child.h"
#include "cli/run/installation.h"
#include "cli/run/names_after_exit.h"
#include "cli/run/run_captures.h"
#include "cli/run/settings_options.h"
#include "cli/ui/messages.h"
#include "common/os/clock.h"

static void explain_nothing_attached(const char *program, const struct settings *settings,
                                     const struct installation *installation,
                                     const struct child_end *end)
{
    struct printer printer = printer_to(stderr, true);
    print_heading(&printer, "drawprof: NOTHING WAS RECORDED.",
                  "Nothing attached to %s. Likely causes:", program);
    if (settings_say_disabled()) {
        print_sentence(&printer, "  - ", "DRAWPROF_DISABLE is set, and wins over everything.");
        return;
    }
    if (end->status != 0)
        print_sentence(&printer, "  - ", "It failed (status %d) before it drew anything.",
                       end->status);
    if (settings->api != API_SETTING_ALL)
        print_sentence(&printer, "  - ", "It uses the API that --api leaves out.");
    print_sentence(&printer, "  - ",
                   "It did no work with Vulkan or OpenGL: check its video back end.");
    print_sentence(
        &printer, "  - ",
        "It handed over to a process that was already running, or that went on in the "
        "background. For Steam, set the game's launch options to: drawprof run %%command%%");
    installation_print_limits(installation, settings->api, &printer);
    print_sentence(&printer, "  ", "To check drawprof itself, run: drawprof doctor");
}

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

/* A folder is made by the library, and so is missing if nothing attached. */
static bool names_a_file(const char *out)
{
    return out[0] && out[strlen(out) - 1] != '/';
}

int command_run(int argc, char **argv)
{
    struct settings settings;
    char **program = settings_options_read(argc, argv, &settings);
    if (!program)
        return EXIT_SUCCESS;

    struct installation installation = installation_find();
    struct run_captures run = run_captures_prepare(&settings);
    installation_enable(&installation, settings.api);
    uint64_t start_ns = os_monotonic_ns();
    struct child_end end = child_run(program);
    if (!end.started)
        run_captures_restore(&run);
    if (!end.started || !run.readable)
        return end.status;

    /* Where the capture could not be written, the library has already said why. */
    bool unwritten = false;
    capture_list captures = run_captures_find(&run, &unwritten);
    ARRAY_FOR_EACH (capture, &captures)
        add_names_after_exit(capture->path, start_ns, (uint64_t)(settings.max_mb * 1024 * 1024));
    if (captures.count > 0)
        print_report(&captures);
    else if (names_a_file(settings.out) && !os_file_is_writable(run.folder))
        tell("there is no capture: cannot write in %s: %s", run.folder, strerror(errno));
    else if (!unwritten)
        explain_nothing_attached(program[0], &settings, &installation, &end);
    ARRAY_FINISH(&captures);
    return end.status;
}

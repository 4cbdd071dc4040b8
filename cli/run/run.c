#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "cli/captures/captures.h"
#include "cli/commands.h"
#include "cli/report/text.h"
#include "cli/run/child.h"
#include "cli/run/installation.h"
#include "cli/run/run_captures.h"
#include "cli/run/settings_options.h"
#include "cli/ui/messages.h"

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
    print_sentence(&printer, "  - ",
                   "It runs in a sandbox or container (Flatpak, Snap) that hides drawprof's files "
                   "or the capture's folder: see games.md in the manual.");
    if (!installation->libdir_32[0])
        print_sentence(&printer, "  - ",
                       "It is 32-bit, and this drawprof was built without its 32-bit library.");
    if (installation_needs_library_path(installation) && settings->api != API_SETTING_VULKAN)
        print_sentence(&printer, "  - ",
                       "It uses OpenGL, and its launcher replaces LD_LIBRARY_PATH: move drawprof "
                       "to a path without a space.");
    print_sentence(&printer, "  - ",
                   "It is statically linked or setuid, or its launcher clears the environment or "
                   "replaces LD_PRELOAD.");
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
    char **program = run_options_read(argc, argv, &settings);
    if (!program)
        return EXIT_SUCCESS;

    struct installation installation = installation_find();
    struct destination destination = destination_prepare(&settings);
    injection_enable(&installation, settings.api);
    struct child_end end = child_run(program);
    /* The status is the program's, even if nobody reads the report. */
    signal(SIGPIPE, SIG_IGN);
    if (end.signal)
        tell("%s was ended by signal %d (%s)", program[0], end.signal, strsignal(end.signal));
    if (!end.started)
        destination_restore(&destination);
    if (!end.started || !destination.readable)
        return end.status;

    /* Where the capture could not be written, the library has already said why. */
    bool unwritten = false;
    capture_list captures = destination_find_captures(&destination, &unwritten);
    if (captures.count > 0)
        print_report(&captures);
    else if (names_a_file(settings.out) && access(destination.folder, W_OK) != 0)
        tell("there is no capture: cannot write in %s: %s", destination.folder, strerror(errno));
    else if (!unwritten)
        explain_nothing_attached(program[0], &settings, &installation, &end);
    ARRAY_FINISH(&captures);
    return end.status;
}

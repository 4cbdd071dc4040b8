#include "cli/run/no_capture.h"

#include <errno.h>
#include <string.h>

#include "cli/ui/messages.h"

static void list_likely_causes(const char *program, const struct run_settings *settings,
                               const struct installation *installation, const struct child_end *end)
{
    struct printer printer = printer_to(stderr, true);
    print_heading(&printer, "drawprof: NOTHING WAS RECORDED.",
                  "Nothing attached to %s. Likely causes:", program);
    if (end->status != 0)
        print_sentence(&printer, "  - ",
                       end->status < 0 ? "It failed (status %#x) before it drew anything."
                                       : "It failed (status %d) before it drew anything.",
                       end->status);
    if (settings->settings.api != API_SETTING_ALL)
        print_sentence(&printer, "  - ", "It uses the API that --api leaves out.");
    if (settings->api_off_line)
        print_sentence(&printer, "  - ", "It starts a program that %s:%u leaves alone.",
                       settings->origins.file, settings->api_off_line);
    print_sentence(&printer, "  - ",
                   "It did no work with Vulkan or OpenGL: check its video back end.");
    print_sentence(&printer, "  - ",
                   "It handed over to a process that was already running. "
                   "For Steam, set the game's launch options to: drawprof run %%command%%");
    installation_print_limits(installation, settings->api, &printer);
    print_sentence(&printer, "  ", "To check drawprof itself, run: drawprof doctor");
}

/* An errno, or 0. The library would have made a folder, but not that of a named file. */
static int obstacle_in(const struct capture_place *place)
{
    bool is_made = !place->prefix[0] && os_file_kind_of(place->folder) == OS_FILE_MISSING;
    if ((is_made && !os_make_folder(place->folder)) || !os_file_is_writable(place->folder))
        return errno;
    uint64_t free_bytes;
    bool is_full = os_folder_free_bytes(place->folder, &free_bytes) && free_bytes == 0;
    if (is_made)
        os_remove(place->folder);
    return is_full ? ENOSPC : 0;
}

void explain_no_capture(const char *program, const struct run_settings *settings,
                        const struct run_captures *run, const struct installation *installation,
                        const struct child_end *end, bool unwritten)
{
    const struct capture_place *place = run->places.items;
    int obstacle = obstacle_in(place);
    if (run->first_seen[0])
        tell("there is no capture: %s was %s while the program ran", run->first_seen,
             os_file_kind_of(run->first_seen) == OS_FILE_MISSING ? "deleted or moved"
                                                                 : "overwritten");
    else if (settings_say_disabled())
        tell("there is no capture: DRAWPROF_DISABLE is set, and wins over everything");
    else if (obstacle)
        tell("there is no capture: cannot write in %s: %s", place->folder, strerror(obstacle));
    else if (run->may_be_off)
        tell("there is no capture; %s turns it off for some programs", settings->origins.file);
    else if (!unwritten)
        list_likely_causes(program, settings, installation, end);
}

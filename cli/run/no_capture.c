#include "cli/run/no_capture.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/ui/messages.h"

static void list_likely_causes(const char *program, const struct run_settings *settings,
                               const struct installation *installation,
                               const struct sandbox *sandbox, const struct child_end *end)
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
    if (sandbox->app)
        sandbox_print_limits(&printer);
    else
        installation_print_limits(installation, settings->api, &printer);
    print_sentence(&printer, "  ", "To check drawprof itself, run: drawprof doctor");
}

/* An errno, or 0. Only a try shows every one, such as a quota or a lack of inodes. */
static int obstacle_to_file(const char *folder, const char *run_id)
{
    char path[PATH_MAX + 80];
    snprintf(path, sizeof path, "%s.drawprof-%s", folder, run_id);
    os_output file;
    if (!os_output_open(&file, path, OS_OUTPUT_NEW))
        return errno;
    /* Some file systems keep a small file with its name. */
    static const char block[4096];
    int obstacle = os_output_write(&file, path, block, sizeof block) ? 0 : errno;
    os_output_close(&file);
    os_remove(path);
    return obstacle;
}

/* The library would have made a folder, but not that of a named file. */
static int obstacle_in(const struct capture_place *place, const char *run_id)
{
    bool is_made = !place->prefix[0] && os_file_kind_of(place->folder) == OS_FILE_MISSING;
    if (is_made && !os_make_folder(place->folder))
        return errno;
    int obstacle = obstacle_to_file(place->folder, run_id);
    if (is_made)
        os_remove(place->folder);
    return obstacle;
}

void explain_no_capture(const char *program, const struct run_settings *settings,
                        const struct run_captures *run, const struct installation *installation,
                        const struct sandbox *sandbox, const struct child_end *end, bool unwritten)
{
    const struct capture_place *place = run->places.items;
    int obstacle = obstacle_in(place, run->run_id);
    if (run->first_seen[0])
        tell("there is no capture: %s was %s while the program ran", run->first_seen,
             os_file_kind_of(run->first_seen) == OS_FILE_MISSING ? "deleted or moved"
                                                                 : "overwritten");
    else if (settings_say_disabled())
        tell("there is no capture: DRAWPROF_DISABLE is set, and wins over everything");
    else if (obstacle)
        tell("there is no capture: cannot write in %s: %s", place->folder, strerror(obstacle));
    else if (sandbox->closed_app[0])
        tell("there is no capture: the sandbox of %s kept drawprof out", sandbox->closed_app);
    else if (run->may_be_off)
        tell("there is no capture; %s turns it off for some programs", settings->origins.file);
    else if (!unwritten)
        list_likely_causes(program, settings, installation, sandbox, end);
}

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "analysis/must.h"
#include "capture/location.h"
#include "cli/captures.h"
#include "cli/child.h"
#include "cli/commands.h"
#include "cli/injection.h"
#include "cli/report/text.h"
#include "cli/run_options.h"
#include "cli/usage.h"

/* Where the processes of this run write, and how their captures are told from others there. */
struct destination {
    bool readable; /* false for "off", a pipe or a device */
    char folder[PATH_MAX];
    char prefix[PATH_MAX];
    char run_id[64];
    time_t since;
};

static void keep_earlier_capture(const char *path)
{
    char old[PATH_MAX + 8];
    snprintf(old, sizeof old, "%s.old", path);
    if (rename(path, old) != 0)
        tell("cannot rename %s to %s: %s; the new capture gets another name", path, old,
             strerror(errno));
}

static void split_path(const char *path, struct destination *destination)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    snprintf(destination->folder, PATH_MAX, "%.*s", (int)(name - path), path);
    snprintf(destination->prefix, PATH_MAX, "%.*s", (int)capture_stem_length(name), name);
}

static struct destination prepare_destination(const struct settings *settings)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct destination destination = {.since = now.tv_sec};
    snprintf(destination.run_id, sizeof destination.run_id, "%d-%lld.%ld", getpid(),
             (long long)now.tv_sec, now.tv_nsec);
    MUST(setenv(CAPTURE_RUN_ID_VARIABLE, destination.run_id, 1) == 0);

    struct stat status;
    const char *out = settings->out;
    bool exists = stat(out, &status) == 0;
    if (!out[0]) {
        /* Named now, because a launch script may give the program another home. */
        destination.readable = capture_default_folder(destination.folder);
        MUST(!destination.readable || setenv("DRAWPROF_OUT", destination.folder, 1) == 0);
    } else if (strcmp(out, "off") == 0) {
        destination.readable = false;
    } else if (exists && S_ISDIR(status.st_mode)) {
        const char *slash = out[strlen(out) - 1] == '/' ? "" : "/";
        destination.readable =
            snprintf(destination.folder, PATH_MAX, "%s%s", out, slash) < PATH_MAX;
    } else if (!exists || S_ISREG(status.st_mode)) {
        if (exists)
            keep_earlier_capture(out);
        split_path(out, &destination);
        destination.readable = true;
    }
    return destination;
}

static int compare_largest_first(const void *a, const void *b)
{
    return COMPARE(((const struct found_capture *)b)->status.st_size,
                   ((const struct found_capture *)a)->status.st_size);
}

/* Largest first. `unwritten` is set if a file of this run's time could not be filled. */
static capture_list find_captures(const struct destination *destination, bool *unwritten)
{
    /* The clock of a file server may differ from ours. */
    enum {
        CLOCK_SLACK_S = 3600
    };
    capture_list found = captures_in(destination->folder, destination->prefix, "");
    size_t kept = 0;
    ARRAY_FOR_EACH (capture, &found) {
        if (capture->status.st_mtime < destination->since - CLOCK_SLACK_S)
            break;
        struct run_info run;
        if (capture_peek(capture->path, &run) &&
            strcmp(run.process.run_id, destination->run_id) == 0)
            found.items[kept++] = *capture;
        else
            *unwritten |= capture->status.st_size == 0 &&
                          capture->status.st_mtime >= destination->since &&
                          capture_stem_length(capture->path) < strlen(capture->path);
        run_info_finish(&run);
    }
    found.count = kept;
    ARRAY_SORT(&found, compare_largest_first);
    return found;
}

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

int command_run(int argc, char **argv)
{
    struct settings settings;
    char **program = run_options_read(argc, argv, &settings);
    if (!program)
        return EXIT_SUCCESS;

    struct installation installation = installation_find();
    struct destination destination = prepare_destination(&settings);
    injection_enable(&installation, settings.api);
    struct child_end end = child_run(program);
    /* The status is the program's, even if nobody reads the report. */
    signal(SIGPIPE, SIG_IGN);
    if (end.signal)
        tell("%s was ended by signal %d (%s)", program[0], end.signal, strsignal(end.signal));
    if (!end.started || !destination.readable)
        return end.status;

    /* Where the capture could not be written, the library has already said why. */
    bool unwritten = settings.out[0] && access(destination.folder, W_OK) != 0 &&
                     settings.out[strlen(settings.out) - 1] != '/';
    capture_list captures = find_captures(&destination, &unwritten);
    if (captures.count > 0)
        print_report(&captures);
    else if (!unwritten)
        explain_nothing_attached(program[0], &settings, &installation, &end);
    ARRAY_FINISH(&captures);
    return end.status;
}

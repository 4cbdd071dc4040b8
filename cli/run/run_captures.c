#include "cli/run/run_captures.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/run/child.h"
#include "cli/ui/messages.h"
#include "common/capture/location.h"
#include "common/os/clock.h"
#include "common/os/process.h"
#include "common/util/checked_alloc.h"

enum {
    WATCH_STEP_MS = 25,
    SLOWEST_WATCH_MS = 2000,
};

/* A link, such as /dev/stdout, stays as it is, and the capture goes where it leads. */
static const char *prepare_file(struct run_captures *run, const char *path)
{
    static char resolved[PATH_MAX];
    if (!os_follow_link(path, resolved))
        usage_error("run", "--out: cannot follow the link %s: %s", path, strerror(errno));
    if (strcmp(resolved, path) != 0)
        child_set_variable("DRAWPROF_OUT", resolved);
    earlier_capture_set_aside(&run->earlier, resolved);
    return resolved;
}

static void add_place(struct run_captures *run, const char *out)
{
    struct capture_place place = {0};
    enum os_file_kind kind = os_file_kind_of(out);
    if (setting_means_no(out) || kind == OS_FILE_OTHER) {
        run->may_be_off = true;
        return;
    }
    if (!setting_takes_as_path(setting_named("out"), out)) {
        if (!capture_default_folder(place.folder))
            return;
    } else if (kind == OS_FILE_FOLDER) {
        const char *slash = *out && out[strlen(out) - 1] == '/' ? "" : "/";
        if (snprintf(place.folder, PATH_MAX, "%s%s", out, slash) >= PATH_MAX)
            return;
    } else {
        const char *name = os_file_name_of(out);
        snprintf(place.folder, PATH_MAX, "%.*s", (int)(name - out), out);
        snprintf(place.prefix, PATH_MAX, "%.*s", (int)capture_stem_length(name), name);
    }
    CHECK_ALLOC(ARRAY_PUSH(&run->places, place));
}

struct run_captures run_captures_prepare(const struct run_settings *settings)
{
    uint64_t now_ns = os_unix_time_ns();
    /* Some file systems keep whole seconds only. */
    struct run_captures run = {.since_ns = (int64_t)(now_ns - now_ns % NS_PER_S)};
    snprintf(run.run_id, sizeof run.run_id, "%" PRIu32 "-%" PRIu64 ".%" PRIu64, os_process_id(),
             now_ns / NS_PER_S, now_ns % NS_PER_S);
    child_set_variable(CAPTURE_RUN_ID_VARIABLE, run.run_id);

    const char *out = settings->settings.out;
    if (settings->outs.count > 0) {
        /* Each process chooses, and the library overwrites nothing. */
        add_place(&run, out);
        add_place(&run, "");
        ARRAY_FOR_EACH (each, &settings->outs)
            add_place(&run, *each);
        return run;
    }

    bool is_taken = strcmp(out, "off") != 0 && os_file_kind_of(out) == OS_FILE_REGULAR;
    add_place(&run, is_taken ? prepare_file(&run, out) : out);
    /* Named now, because a launch script may give the program another home. */
    if (!out[0] && run.places.count > 0)
        child_set_variable("DRAWPROF_OUT", run.places.items[0].folder);
    return run;
}

void run_captures_restore(const struct run_captures *run)
{
    earlier_capture_restore(&run->earlier);
}

static int compare_largest_first(const void *a, const void *b)
{
    const struct found_capture *first = a, *second = b;
    return COMPARE(second->status.size, first->status.size);
}

static bool is_listed(const capture_list *list, const struct found_capture *capture)
{
    ARRAY_FOR_EACH (each, list) {
        if (os_is_same_file(each->status, capture->status))
            return true;
    }
    return false;
}

static void find_in(const struct run_captures *run, const struct capture_place *place,
                    capture_list *found, bool *unwritten)
{
    /* The clock of a file server may differ from ours. */
    int64_t earliest_ns = run->since_ns - 3600 * (int64_t)NS_PER_S;
    capture_list files = captures_in(place->folder, place->prefix, "");
    ARRAY_FOR_EACH (capture, &files) {
        if (capture->status.modified_ns < earliest_ns)
            break;
        if (is_listed(found, capture))
            continue;
        struct capture_origin origin;
        if (capture_read_origin(capture->path, &origin) && strcmp(origin.run_id, run->run_id) == 0)
            CHECK_ALLOC(ARRAY_PUSH(found, *capture));
        else if (capture->status.size == 0 && capture->status.modified_ns >= run->since_ns)
            *unwritten |= capture_stem_length(capture->path) < strlen(capture->path);
    }
    ARRAY_FINISH(&files);
}

capture_list run_captures_find(const struct run_captures *run, bool *unwritten)
{
    capture_list found = {0};
    ARRAY_FOR_EACH (place, &run->places)
        find_in(run, place, &found, unwritten);
    ARRAY_SORT(&found, compare_largest_first);
    return found;
}

unsigned run_captures_watch(void *context)
{
    struct run_captures *run = context;
    if (run->first_seen[0] || run->places.count == 0)
        return 0;
    bool unwritten = false;
    capture_list found = run_captures_find(run, &unwritten);
    if (found.count > 0)
        memcpy(run->first_seen, found.items[0].path, PATH_MAX);
    ARRAY_FINISH(&found);
    /* Ever less often: a launcher may stand open for hours. */
    run->watch_ms = MIN(run->watch_ms + WATCH_STEP_MS, SLOWEST_WATCH_MS);
    return run->watch_ms;
}

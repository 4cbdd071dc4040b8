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

static const char *old_name_of(const char *path)
{
    static char old[PATH_MAX + sizeof ".old"];
    snprintf(old, sizeof old, "%s.old", path);
    return old;
}

/* The library never overwrites, so the name must be made free. */
static void free_the_name(struct run_captures *run, const char *path, uint64_t size)
{
    if (size > 0 && !path[capture_stem_length(path)] && !is_capture(path))
        usage_error("run", "--out: %s exists and is not a capture; name another file", path);
    if (size == 0 ? remove(path) != 0 : rename(path, old_name_of(path)) != 0)
        tell("cannot move %s out of the way: %s; the new capture gets another name", path,
             strerror(errno));
    else if (size > 0)
        snprintf(run->set_aside, PATH_MAX, "%s", path);
}

/* A link, such as /dev/stdout, stays as it is, and the capture goes where it leads. */
static void prepare_file(struct run_captures *run, const char *path, struct os_file_status status)
{
    char resolved[PATH_MAX];
    if (status.kind != OS_FILE_MISSING) {
        if (!os_follow_link(path, resolved))
            usage_error("run", "--out: cannot follow the link %s: %s", path, strerror(errno));
        if (strcmp(resolved, path) != 0)
            child_set_variable("DRAWPROF_OUT", resolved);
        path = resolved;
        free_the_name(run, path, status.size);
    }
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    snprintf(run->folder, PATH_MAX, "%.*s", (int)(name - path), path);
    snprintf(run->prefix, PATH_MAX, "%.*s", (int)capture_stem_length(name), name);
    run->readable = true;
}

struct run_captures run_captures_prepare(const struct settings *settings)
{
    uint64_t now_ns = os_unix_time_ns();
    /* Some file systems keep whole seconds only. */
    struct run_captures run = {.since_ns = (int64_t)(now_ns - now_ns % NS_PER_S)};
    snprintf(run.run_id, sizeof run.run_id, "%" PRIu32 "-%" PRIu64 ".%" PRIu64, os_process_id(),
             now_ns / NS_PER_S, now_ns % NS_PER_S);
    child_set_variable(CAPTURE_RUN_ID_VARIABLE, run.run_id);

    const char *out = settings->out;
    struct os_file_status status = os_file_status_of(out);
    if (!out[0]) {
        /* Named now, because a launch script may give the program another home. */
        run.readable = capture_default_folder(run.folder);
        if (run.readable)
            child_set_variable("DRAWPROF_OUT", run.folder);
    } else if (strcmp(out, "off") == 0 || status.kind == OS_FILE_OTHER) {
        run.readable = false;
    } else if (status.kind == OS_FILE_FOLDER) {
        const char *slash = out[strlen(out) - 1] == '/' ? "" : "/";
        run.readable = snprintf(run.folder, PATH_MAX, "%s%s", out, slash) < PATH_MAX;
    } else {
        prepare_file(&run, out, status);
    }
    return run;
}

void run_captures_restore(const struct run_captures *run)
{
    if (run->set_aside[0])
        rename(old_name_of(run->set_aside), run->set_aside);
}

static int compare_largest_first(const void *a, const void *b)
{
    const struct found_capture *first = a, *second = b;
    return COMPARE(second->status.size, first->status.size);
}

capture_list run_captures_find(const struct run_captures *run, bool *unwritten)
{
    /* The clock of a file server may differ from ours. */
    int64_t earliest_ns = run->since_ns - 3600 * (int64_t)NS_PER_S;
    capture_list found = captures_in(run->folder, run->prefix, "");
    size_t kept = 0;
    ARRAY_FOR_EACH (capture, &found) {
        if (capture->status.modified_ns < earliest_ns)
            break;
        struct capture_origin origin;
        if (capture_read_origin(capture->path, &origin) && strcmp(origin.run_id, run->run_id) == 0)
            found.items[kept++] = *capture;
        else if (capture->status.size == 0 && capture->status.modified_ns >= run->since_ns)
            *unwritten |= capture_stem_length(capture->path) < strlen(capture->path);
    }
    found.count = kept;
    ARRAY_SORT(&found, compare_largest_first);
    return found;
}

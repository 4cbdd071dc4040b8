#include "cli/run/run_captures.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/ui/messages.h"
#include "common/capture/location.h"
#include "common/util/checked_alloc.h"

static void split_path(const char *path, struct destination *destination)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    snprintf(destination->folder, PATH_MAX, "%.*s", (int)(name - path), path);
    snprintf(destination->prefix, PATH_MAX, "%.*s", (int)capture_stem_length(name), name);
}

static const char *old_name_of(const char *path)
{
    static char old[PATH_MAX + sizeof ".old"];
    snprintf(old, sizeof old, "%s.old", path);
    return old;
}

/* The library never overwrites, so the name must be made free. */
static void make_way(struct destination *destination, const char *path, off_t size)
{
    if (size > 0 && !path[capture_stem_length(path)] && !is_capture(path))
        usage_error("run", "--out: %s exists and is not a capture; name another file", path);
    if (size == 0 ? unlink(path) != 0 : rename(path, old_name_of(path)) != 0)
        tell("cannot move %s out of the way: %s; the new capture gets another name", path,
             strerror(errno));
    else if (size > 0)
        snprintf(destination->set_aside, PATH_MAX, "%s", path);
}

/* A link, such as /dev/stdout, stays as it is, and the capture goes where it leads. */
static void prepare_file(struct destination *destination, const char *path,
                         const struct stat *existing)
{
    char target[PATH_MAX];
    struct stat link;
    if (existing && lstat(path, &link) == 0 && S_ISLNK(link.st_mode)) {
        if (!realpath(path, target))
            usage_error("run", "--out: cannot follow the link %s: %s", path, strerror(errno));
        CHECK_ALLOC(setenv("DRAWPROF_OUT", path = target, 1) == 0);
    }
    if (existing)
        make_way(destination, path, existing->st_size);
    split_path(path, destination);
    destination->readable = true;
}

struct destination destination_prepare(const struct settings *settings)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct destination destination = {.since = now.tv_sec};
    snprintf(destination.run_id, sizeof destination.run_id, "%d-%lld.%ld", getpid(),
             (long long)now.tv_sec, now.tv_nsec);
    CHECK_ALLOC(setenv(CAPTURE_RUN_ID_VARIABLE, destination.run_id, 1) == 0);

    struct stat status;
    const char *out = settings->out;
    bool exists = stat(out, &status) == 0;
    if (!out[0]) {
        /* Named now, because a launch script may give the program another home. */
        destination.readable = capture_default_folder(destination.folder);
        CHECK_ALLOC(!destination.readable || setenv("DRAWPROF_OUT", destination.folder, 1) == 0);
    } else if (strcmp(out, "off") == 0) {
        destination.readable = false;
    } else if (exists && S_ISDIR(status.st_mode)) {
        const char *slash = out[strlen(out) - 1] == '/' ? "" : "/";
        destination.readable =
            snprintf(destination.folder, PATH_MAX, "%s%s", out, slash) < PATH_MAX;
    } else if (!exists || S_ISREG(status.st_mode)) {
        prepare_file(&destination, out, exists ? &status : NULL);
    }
    return destination;
}

void destination_restore(const struct destination *destination)
{
    if (destination->set_aside[0])
        rename(old_name_of(destination->set_aside), destination->set_aside);
}

static int compare_largest_first(const void *a, const void *b)
{
    return COMPARE(((const struct found_capture *)b)->status.st_size,
                   ((const struct found_capture *)a)->status.st_size);
}

capture_list destination_find_captures(const struct destination *destination, bool *unwritten)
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

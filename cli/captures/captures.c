#include "cli/captures/captures.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>

#include "cli/captures/capture_load.h"
#include "cli/ui/messages.h"
#include "common/capture/location.h"
#include "common/util/checked_alloc.h"

static bool has_ends(const char *name, const char *prefix, const char *suffix)
{
    size_t length = strlen(name);
    return strncmp(name, prefix, strlen(prefix)) == 0 && length >= strlen(suffix) &&
           strcmp(name + length - strlen(suffix), suffix) == 0;
}

static int compare_newest_first(const void *a, const void *b)
{
    struct timespec first = ((const struct found_capture *)a)->status.st_mtim;
    struct timespec second = ((const struct found_capture *)b)->status.st_mtim;
    return first.tv_sec != second.tv_sec ? COMPARE(second.tv_sec, first.tv_sec)
                                         : COMPARE(second.tv_nsec, first.tv_nsec);
}

capture_list captures_in(const char *folder, const char *prefix, const char *suffix)
{
    capture_list found = {0};
    DIR *listing = opendir(folder);
    if (!listing)
        return found;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        struct found_capture capture;
        if (has_ends(entry->d_name, prefix, suffix) &&
            snprintf(capture.path, PATH_MAX, "%s%s", folder, entry->d_name) < PATH_MAX &&
            stat(capture.path, &capture.status) == 0 && S_ISREG(capture.status.st_mode))
            CHECK_ALLOC(ARRAY_PUSH(&found, capture));
    }
    closedir(listing);
    ARRAY_SORT(&found, compare_newest_first);
    return found;
}

bool is_capture(const char *path)
{
    struct stat file;
    struct capture_reader reader;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0)
        return false;
    enum capture_status status = capture_reader_open(&reader, path);
    if (status == CAPTURE_OK)
        capture_reader_close(&reader);
    return status != CAPTURE_FOREIGN && status != CAPTURE_UNREADABLE;
}

bool capture_peek(const char *path, struct run_info *run)
{
    struct capture_reader reader;
    struct record record;
    *run = (struct run_info){0};
    if (capture_reader_open(&reader, path) != CAPTURE_OK)
        return false;
    bool found = capture_reader_next(&reader, &record) == CAPTURE_OK &&
                 record.kind == RECORD_PROCESS && run_info_add(run, &record, true);
    capture_reader_close(&reader);
    return found;
}

const char *capture_or_newest(const char *path)
{
    static char newest[PATH_MAX];
    if (path)
        return path;
    if (!capture_default_folder(newest))
        fail("name a capture: there is no default folder without XDG_STATE_HOME or HOME");
    capture_list found = captures_in(newest, "", CAPTURE_SUFFIX);
    if (found.count == 0)
        fail("there is no capture in %s; make one with: drawprof run PROGRAM", newest);
    memcpy(newest, found.items[0].path, sizeof newest);
    ARRAY_FINISH(&found);
    return newest;
}

bool capture_try_load(struct profile *profile, const char *path,
                      const struct profile_options *options)
{
    struct capture_walk walk;
    if (!capture_walk_try_init(&walk, profile, path, options))
        return false;
    while (capture_walk_try_next(&walk))
        ;
    if (walk.failed)
        profile_finish(profile);
    return !walk.failed;
}

void capture_load(struct profile *profile, const char *path, const struct profile_options *options)
{
    if (!capture_try_load(profile, path, options))
        exit(EXIT_FAILURE);
}

void check_range(const char *command, const struct profile_options *options)
{
    if (options->from_ns >= options->to_ns)
        usage_error(command, "--from must come before --to");
}

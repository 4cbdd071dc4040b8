#include "cli/top/recording_process.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/captures/captures.h"
#include "common/os/linux/procfs.h"

enum {
    MAX_GENERATIONS = 8
};

bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static glob_t list_in_proc(pid_t pid, const char *pattern)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", (int)pid, pattern);
    glob_t found = {0};
    glob(path, GLOB_NOSORT, NULL, &found);
    return found;
}

/* The thread that writes has a table of descriptors of its own, where the kernel allows that. */
static glob_t list_descriptors(pid_t pid)
{
    char pattern[32] = "fd/*", name[THREAD_NAME_SIZE + 1];
    glob_t names = list_in_proc(pid, "task/*/comm");
    for (size_t i = 0; i < names.gl_pathc; i++) {
        int tid;
        if (procfs_read(names.gl_pathv[i], name, sizeof name) > 0 &&
            strcmp(name, "drawprof-write\n") == 0 &&
            sscanf(names.gl_pathv[i], "/proc/%*d/task/%d", &tid) == 1)
            snprintf(pattern, sizeof pattern, "task/%d/fd/*", tid);
    }
    globfree(&names);
    return list_in_proc(pid, pattern);
}

/* A descriptor's link has the permissions that it was opened with. */
static bool is_written_file(const char *descriptor, struct stat *file)
{
    return lstat(descriptor, file) == 0 && (file->st_mode & S_IWUSR) &&
           stat(descriptor, file) == 0 && S_ISREG(file->st_mode);
}

bool writer_holds(pid_t pid, const struct stat *file)
{
    glob_t descriptors = list_descriptors(pid);
    bool holds = false;
    struct stat other;
    for (size_t i = 0; i < descriptors.gl_pathc && !holds; i++)
        holds = is_written_file(descriptors.gl_pathv[i], &other) && is_same_file(file, &other);
    globfree(&descriptors);
    return holds;
}

static bool find_open_capture(pid_t pid, char path[PATH_MAX])
{
    glob_t descriptors = list_descriptors(pid);
    bool found = false;
    for (size_t i = 0; i < descriptors.gl_pathc && !found; i++) {
        struct stat file;
        struct run_info run = {0};
        found = is_written_file(descriptors.gl_pathv[i], &file) &&
                capture_peek(descriptors.gl_pathv[i], &run);
        run_info_finish(&run);
        if (found)
            snprintf(path, PATH_MAX, "%s", descriptors.gl_pathv[i]);
    }
    globfree(&descriptors);
    return found;
}

static bool find_in_family(pid_t pid, int generations, char path[PATH_MAX])
{
    if (find_open_capture(pid, path))
        return true;
    glob_t lists = list_in_proc(pid, "task/*/children");
    bool found = false;
    for (size_t i = 0; i < lists.gl_pathc && generations > 0 && !found; i++) {
        char children[4096], *next = children;
        if (procfs_read(lists.gl_pathv[i], children, sizeof children) <= 0)
            continue;
        for (long child; !found && (child = strtol(next, &next, 10)) > 0;)
            found = find_in_family((pid_t)child, generations - 1, path);
    }
    globfree(&lists);
    return found;
}

bool writer_find_capture(pid_t pid, char path[PATH_MAX])
{
    return find_in_family(pid, MAX_GENERATIONS, path);
}

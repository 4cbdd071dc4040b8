#include "cli/top/recording_process.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/captures/captures.h"
#include "cli/top/linux/process_tree.h"
#include "common/os/linux/procfs.h"

bool recording_process_exists(uint32_t pid)
{
    return kill((pid_t)pid, 0) == 0 || errno != ESRCH;
}

/* The thread that writes has a table of descriptors of its own, where the kernel allows that. */
static glob_t list_descriptors(uint32_t pid)
{
    char pattern[32] = "fd/*", name[THREAD_NAME_SIZE + 1];
    glob_t names = process_list_files(pid, "task/*/comm");
    for (size_t i = 0; i < names.gl_pathc; i++) {
        int tid;
        if (procfs_read(names.gl_pathv[i], name, sizeof name) > 0 &&
            strcmp(name, "drawprof-write\n") == 0 &&
            sscanf(names.gl_pathv[i], "/proc/%*d/task/%d", &tid) == 1)
            snprintf(pattern, sizeof pattern, "task/%d/fd/*", tid);
    }
    globfree(&names);
    return process_list_files(pid, pattern);
}

/* A descriptor's link has the permissions that it was opened with. */
static bool is_written_file(const char *descriptor)
{
    struct stat link;
    return lstat(descriptor, &link) == 0 && (link.st_mode & S_IWUSR) &&
           os_file_kind_of(descriptor) == OS_FILE_REGULAR;
}

bool recording_process_writes(uint32_t pid, struct os_file_status file)
{
    glob_t descriptors = list_descriptors(pid);
    bool holds = false;
    for (size_t i = 0; i < descriptors.gl_pathc && !holds; i++)
        holds = is_written_file(descriptors.gl_pathv[i]) &&
                os_is_same_file(file, os_file_status_of(descriptors.gl_pathv[i]));
    globfree(&descriptors);
    return holds;
}

static bool find_open_capture(uint32_t pid, void *path)
{
    glob_t descriptors = list_descriptors(pid);
    bool found = false;
    for (size_t i = 0; i < descriptors.gl_pathc && !found; i++) {
        struct capture_origin origin;
        snprintf(path, PATH_MAX, "%s", descriptors.gl_pathv[i]);
        found = is_written_file(path) && capture_read_origin(path, &origin);
    }
    globfree(&descriptors);
    return found;
}

bool recording_process_find_capture(uint32_t pid, char path[PATH_MAX])
{
    return find_open_capture(pid, path) || process_has_descendant(pid, find_open_capture, path);
}

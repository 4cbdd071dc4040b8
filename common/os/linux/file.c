#include "common/os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum os_file_kind os_file_kind_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return OS_FILE_MISSING;
    if (S_ISDIR(status.st_mode))
        return OS_FILE_FOLDER;
    return S_ISREG(status.st_mode) ? OS_FILE_REGULAR : OS_FILE_OTHER;
}

bool os_make_absolute(char path[PATH_MAX])
{
    char folder[PATH_MAX], absolute[PATH_MAX];
    if (path[0] == '/' || !getcwd(folder, sizeof folder) ||
        snprintf(absolute, sizeof absolute, "%s/%s", folder, path) >= PATH_MAX)
        return false;
    memcpy(path, absolute, strlen(absolute) + 1);
    return true;
}

bool os_make_folder(const char *folder)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/", folder) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0700) != 0 && errno != EEXIST)
            return false;
        *slash = '/';
    }
    return true;
}

bool os_state_folder(char folder[PATH_MAX])
{
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && state[0] == '/')
        return snprintf(folder, PATH_MAX, "%s", state) < PATH_MAX;
    return home && home[0] && snprintf(folder, PATH_MAX, "%s/.local/state", home) < PATH_MAX;
}

int os_input_open(const char *path, bool may_wait)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | (may_wait ? 0 : O_NONBLOCK));
    if (fd >= 0 && !may_wait)
        fcntl(fd, F_SETFL, 0);
    return fd;
}

ptrdiff_t os_input_read(int input, void *bytes, size_t size)
{
    return TEMP_FAILURE_RETRY(read(input, bytes, size));
}

void os_input_close(int input)
{
    close(input);
}

#include "common/capture/location.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/capture/format.h"

bool capture_default_folder(char folder[PATH_MAX])
{
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    if (state && state[0] == '/')
        return snprintf(folder, PATH_MAX, "%s/drawprof/", state) < PATH_MAX;
    return home && home[0] &&
           snprintf(folder, PATH_MAX, "%s/.local/state/drawprof/", home) < PATH_MAX;
}

size_t capture_stem_length(const char *path)
{
    size_t length = strlen(path), suffix = strlen(CAPTURE_SUFFIX);
    return length > suffix && strcmp(path + length - suffix, CAPTURE_SUFFIX) == 0 ? length - suffix
                                                                                  : length;
}

bool capture_make_folder(const char *folder)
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

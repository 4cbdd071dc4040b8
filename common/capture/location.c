#include "common/capture/location.h"

#include <string.h>

#include "common/capture/format.h"
#include "common/os/file.h"

bool capture_default_folder(char folder[PATH_MAX])
{
    static const char name[] = "/drawprof/";
    if (!os_state_folder(folder) || strlen(folder) + sizeof name > PATH_MAX)
        return false;
    memcpy(folder + strlen(folder), name, sizeof name);
    return true;
}

size_t capture_stem_length(const char *path)
{
    size_t length = strlen(path), suffix = strlen(CAPTURE_SUFFIX);
    return length > suffix && strcmp(path + length - suffix, CAPTURE_SUFFIX) == 0 ? length - suffix
                                                                                  : length;
}

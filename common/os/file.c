/* What of file.h is the same on every system. */
#include "common/os/file.h"

#include <errno.h>
#include <string.h>

enum os_file_kind os_file_kind_of(const char *path)
{
    return os_file_status_of(path).kind;
}

void os_file_read_start(const char *path, void *bytes, size_t size)
{
    int input = os_file_kind_of(path) == OS_FILE_REGULAR ? os_input_open(path, false) : -1;
    if (input < 0)
        return;
    os_input_read(input, bytes, size);
    os_input_close(input);
}

bool os_file_begins_with(const char *path, const char *text)
{
    char start[128] = "";
    os_file_read_start(path, start, sizeof start - 1);
    return strncmp(start, text, strlen(text)) == 0;
}

bool os_claim_name(const char *path)
{
    os_output output = {0};
    if (!os_output_open(&output, path, OS_OUTPUT_NEW))
        return false;
    os_output_close(&output);
    return true;
}

bool os_claim_numbered_name(const char *path, const char *suffix, char claimed[PATH_MAX])
{
    for (unsigned number = 1;; number++) {
        if (snprintf(claimed, PATH_MAX, "%s.%u.%s", path, number, suffix) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        if (os_claim_name(claimed))
            return true;
        if (errno != EEXIST)
            return false;
    }
}

bool os_rename_to_free_name(const char *path, const char *new_path)
{
    if (!os_claim_name(new_path))
        return false;
    if (os_rename(path, new_path))
        return true;
    int cause = errno;
    os_remove(new_path);
    errno = cause;
    return false;
}

#include "cli/run/earlier_capture.h"

#include <errno.h>
#include <string.h>

#include "cli/captures/captures.h"
#include "cli/ui/messages.h"
#include "common/capture/location.h"

static bool is_being_recorded(const char *path)
{
    return os_file_lock_state(path) == OS_FILE_LOCKED;
}

/* Renames `from` to PATH.N.old. */
static bool move_to_numbered_name(const char *from, const char *path, char moved_to[PATH_MAX])
{
    char claimed[PATH_MAX];
    if (!os_claim_numbered_name(path, "old", claimed))
        return false;
    if (!os_rename(from, claimed)) {
        int cause = errno;
        os_remove(claimed);
        errno = cause;
        return false;
    }
    memcpy(moved_to, claimed, PATH_MAX);
    tell("%s is kept as %s", from, claimed);
    return true;
}

static bool move_away(struct earlier_capture *earlier, const char *path)
{
    char old[PATH_MAX];
    errno = ENAMETOOLONG;
    if (snprintf(old, sizeof old, "%s.old", path) >= PATH_MAX)
        return false;
    if (os_name_status_of(old).kind == OS_FILE_REGULAR && is_capture(old) &&
        !is_being_recorded(old))
        move_to_numbered_name(old, path, earlier->older_moved_to);
    if (!os_rename_to_free_name(path, old))
        return errno == EEXIST && move_to_numbered_name(path, path, earlier->moved_to);
    memcpy(earlier->moved_to, old, sizeof old);
    return true;
}

void earlier_capture_set_aside(struct earlier_capture *earlier, const char *path)
{
    *earlier = (struct earlier_capture){0};
    snprintf(earlier->path, sizeof earlier->path, "%s", path);
    bool is_empty = os_file_status_of(path).size == 0;
    if (!is_empty && !path[capture_stem_length(path)] && !is_capture(path))
        usage_error("run", "--out: %s exists and is not a capture; name another file", path);

    /* With ENOENT, another run has just done the same. */
    if (is_being_recorded(path))
        tell("%s is still being recorded, and stays; the new capture gets another name", path);
    else if (!(is_empty ? os_remove(path) : move_away(earlier, path)) && errno != ENOENT)
        tell("cannot move %s out of the way: %s; the new capture gets another name", path,
             strerror(errno));
}

/* Another run may have taken a name since. */
void earlier_capture_restore(const struct earlier_capture *earlier)
{
    if (earlier->moved_to[0] && os_rename_to_free_name(earlier->moved_to, earlier->path) &&
        earlier->older_moved_to[0] &&
        os_rename_to_free_name(earlier->older_moved_to, earlier->moved_to))
        tell("%s has its name back", earlier->moved_to);
}

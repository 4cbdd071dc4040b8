#include "common/os/linux/guarded_fd.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool guarded_fd_watch(struct guarded_fd *guard, int fd)
{
    struct stat status;
    *guard = (struct guarded_fd){0};
    if (fd < 0 || fstat(fd, &status) != 0)
        return false;
    *guard = (struct guarded_fd){true, fd, status.st_dev, status.st_ino};
    return true;
}

bool guarded_fd_adopt(struct guarded_fd *guard, int fd)
{
    int high = fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, GUARDED_FD_FIRST_HIGH);
    if (high >= 0) {
        close(fd);
        fd = high;
    }
    return guarded_fd_watch(guard, fd);
}

int guarded_fd_get(const struct guarded_fd *guard)
{
    struct stat status;
    bool same = guard->open && fstat(guard->fd, &status) == 0 && status.st_dev == guard->device &&
                status.st_ino == guard->inode;
    return same ? guard->fd : -1;
}

void guarded_fd_close(struct guarded_fd *guard)
{
    if (guarded_fd_get(guard) >= 0)
        close(guard->fd);
    guard->open = false;
}

/* The os_output of file.h: a descriptor that is checked before each use. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/os/file.h"

static os_output identify(int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return (os_output){0};
    return (os_output){true, fd, status.st_dev, status.st_ino};
}

static bool is_same_file(os_output a, os_output b)
{
    return a.open && b.open && a.device == b.device && a.inode == b.inode;
}

static bool is_still_ours(const os_output *output)
{
    return is_same_file(*output, identify(output->fd));
}

/* A byte that no file reaches, because some file systems keep readers out of what is locked. */
static struct flock lock_range(void)
{
    return (struct flock){
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = INT64_MAX - 1, .l_len = 1};
}

/* The records of two processes would mix, and neither capture could be read. */
static bool is_anothers_pipe(int fd)
{
    struct stat status;
    struct flock range = lock_range();
    return fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode) && fcntl(fd, F_SETLK, &range) != 0 &&
           (errno == EAGAIN || errno == EACCES);
}

bool os_output_open(os_output *output, const char *path, enum os_output_mode mode)
{
    static const int flags[] = {
        [OS_OUTPUT_NEW] = O_CREAT | O_EXCL,
        [OS_OUTPUT_EXISTING] = O_NONBLOCK,
        [OS_OUTPUT_LOG] = O_CREAT | O_NONBLOCK,
    };
    *output = (os_output){0};
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY | flags[mode], 0600);
    if (fd < 0)
        return false;
    if (mode == OS_OUTPUT_EXISTING)
        fcntl(fd, F_SETFL, O_APPEND);

    int high = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
    if (high >= 0) {
        close(fd);
        fd = high;
    }
    if (mode == OS_OUTPUT_EXISTING && is_anothers_pipe(fd)) {
        close(fd);
        errno = EBUSY;
        return false;
    }
    *output = identify(fd);
    return output->open;
}

bool os_output_is_open(const os_output *output)
{
    return output->open;
}

void os_output_close(os_output *output)
{
    if (is_still_ours(output))
        close(output->fd);
    output->open = false;
}

/* Unlike flock's, this lock is not inherited by a child that outlives the program. */
void os_output_lock(os_output *output)
{
    struct flock range = lock_range();
    output->is_locked = fcntl(output->fd, F_SETLK, &range) == 0;
}

enum os_lock_state os_file_lock_state(const char *path)
{
    int fd = os_input_open(path, false);
    if (fd < 0)
        return OS_FILE_LOCK_UNKNOWN;
    struct flock range = lock_range();
    bool is_known = fcntl(fd, F_GETLK, &range) == 0;
    close(fd);
    if (!is_known)
        return OS_FILE_LOCK_UNKNOWN;
    return range.l_type == F_UNLCK ? OS_FILE_UNLOCKED : OS_FILE_LOCKED;
}

static bool open_again(os_output *output, const char *path)
{
    os_output again;
    if (!os_output_open(&again, path, OS_OUTPUT_EXISTING))
        return false;
    if (!is_same_file(again, *output)) {
        os_output_close(&again);
        errno = ESTALE;
        return false;
    }
    if (output->is_locked)
        os_output_lock(&again);
    *output = again;
    return true;
}

bool os_output_write(os_output *output, const char *path, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (!is_still_ours(output) && !open_again(output, path))
            return false;
        ssize_t count = write(output->fd, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        if (count > 0)
            done += (size_t)count;
    }
    return true;
}

bool os_output_write_at(os_output *output, const char *path, const void *bytes, size_t size,
                        uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        if (!is_still_ours(output) && !open_again(output, path))
            return false;
        /* With O_APPEND, Linux ignores the offset. */
        if (!output->is_positioned && fcntl(output->fd, F_SETFL, 0) != 0)
            return false;
        output->is_positioned = true;
        ssize_t count =
            pwrite(output->fd, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR)
            return false;
        if (count > 0)
            done += (size_t)count;
    }
    return true;
}

bool os_output_try_write(const os_output *output, const void *bytes, size_t size)
{
    /* Which file it is, is checked last, so that it has the least time to change. */
    struct pollfd target = {output->fd, POLLOUT};
    if (poll(&target, 1, 0) == 1 && target.revents == POLLOUT && is_still_ours(output))
        return write(output->fd, bytes, size) >= 0;
    errno = EAGAIN;
    return false;
}

int os_output_columns(const os_output *output)
{
    struct winsize size;
    return is_still_ours(output) && ioctl(output->fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

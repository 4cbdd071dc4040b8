#include "util/procfs.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "util/macros.h"

/* Not through libc, whose functions would let pthread_cancel end a thread inside our hooks. */
ssize_t procfs_read(const char *path, char *buffer, size_t size)
{
    long fd = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    ssize_t length = syscall(SYS_read, fd, buffer, size - 1);
    syscall(SYS_close, fd);
    buffer[MAX(length, 0)] = '\0';
    return length;
}

ssize_t procfs_read_task(pid_t tid, const char *file, char *buffer, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%d/%s", tid, file);
    return procfs_read(path, buffer, size);
}

bool procfs_thread_name(pid_t tid, char name[THREAD_NAME_SIZE])
{
    char line[THREAD_NAME_SIZE + 1];
    ssize_t length = procfs_read_task(tid, "comm", line, sizeof line);
    if (length < 1)
        return false;
    line[length - 1] = '\0';
    memcpy(name, line, (size_t)length);
    return true;
}

bool procfs_thread_runnable_ns(pid_t tid, uint64_t *ns)
{
    char line[96];
    if (procfs_read_task(tid, "schedstat", line, sizeof line) < 1)
        return false;
    const char *second_field = strchr(line, ' ');
    /* A kernel that keeps no such statistics prints zeros. */
    if (!second_field || strcmp(line, "0 0 0\n") == 0)
        return false;
    *ns = strtoull(second_field, NULL, 10);
    return true;
}

clockid_t procfs_thread_clock(pid_t tid)
{
    /* The kernel's encoding of a thread's scheduler clock; libc offers it only for a pthread_t. */
    return (clockid_t)(~(unsigned)tid << 3 | 6u);
}

bool procfs_thread_running_ns(pid_t tid, uint64_t *ns)
{
    struct timespec time;
    if (clock_gettime(procfs_thread_clock(tid), &time) != 0)
        return false;
    *ns = (uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_nsec;
    return true;
}

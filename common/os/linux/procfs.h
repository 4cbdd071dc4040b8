/* The kernel's files and clocks, for Linux's back ends. Nothing here can be cancelled. */
#pragma once

#include <time.h>

#include "common/os/linux/types.h"
#include "common/util/macros.h"

enum {
    PROCFS_LINE_SIZE = 96 /* for comm and schedstat */
};

/* Reads the start of a file and ends it with a NUL. Returns its length, or -1. */
ssize_t procfs_read(const char *path, char *buffer, size_t size);

/* Likewise for /proc/self/task/TID/FILE. */
ssize_t procfs_read_task(pid_t tid, const char *file, char *buffer, size_t size);
int procfs_open_task(pid_t tid, const char *file);

/*
 * All of a file, which the caller frees, or NULL. Only this one allocates. A FILE would not do: a
 * child forked meanwhile would, at its exit, seek in whichever of its own files has that number.
 */
char *procfs_read_whole(const char *path);

/* When a process began, on CLOCK_BOOTTIME, from its file `stat`. */
bool procfs_read_start_ns(const char *path, uint64_t *ns);

/* From a line of comm or schedstat, with the length that reading it gave. */
bool procfs_parse_name(const char *line, ssize_t length, char name[THREAD_NAME_SIZE]);
bool procfs_parse_runnable_ns(const char *line, ssize_t length, uint64_t *ns);

static inline uint64_t timespec_ns(struct timespec time)
{
    return (uint64_t)time.tv_sec * NS_PER_S + (uint64_t)time.tv_nsec;
}

static inline uint64_t kernel_clock_ns(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return timespec_ns(time);
}

/* The kernel's encoding of a thread's scheduler clock; libc offers it only for a pthread_t. */
static inline clockid_t kernel_thread_clock(pid_t tid)
{
    return (clockid_t)(~(unsigned)tid << 3 | 6u);
}

/* What Linux says about this process's threads. Nothing here can be cancelled. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum {
    THREAD_NAME_SIZE = 16,
    PROCFS_LINE_SIZE = 96, /* for comm and schedstat */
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

bool procfs_thread_name(pid_t tid, char name[THREAD_NAME_SIZE]);

/* Time spent waiting for a core. The kernel adds a wait only once it has ended. */
bool procfs_thread_runnable_ns(pid_t tid, uint64_t *ns);

/* The same two from a line of comm or schedstat, with the length that reading it gave. */
bool procfs_parse_name(const char *line, ssize_t length, char name[THREAD_NAME_SIZE]);
bool procfs_parse_runnable_ns(const char *line, ssize_t length, uint64_t *ns);

/* Time spent on a core, and the clock that counts it. */
clockid_t procfs_thread_clock(pid_t tid);
bool procfs_thread_running_ns(pid_t tid, uint64_t *ns);

/*
 * Reads the files of /proc/self/task, and keeps them open where that is safe: opening one costs
 * several times as much as reading it. All zero keeps none. One thread only.
 */
#pragma once

#include "common/os/linux/procfs.h"

enum task_file {
    TASK_NAME,
    TASK_SCHEDULING,
    TASK_SYSTEM_CALL,
    TASK_FILE_COUNT,
};

enum {
    TASK_FILES_THREADS = 61
};

struct task_files {
    bool may_keep;
    struct task_slot {
        pid_t tid;
        int fds[TASK_FILE_COUNT]; /* 0 if closed: that number is never free in our own table */
    } slots[TASK_FILES_THREADS];
};

/* `has_own_table` says that the thread's descriptors are out of the program's reach. */
void task_files_init(struct task_files *files, bool has_own_table);

/* As procfs_read. */
ssize_t task_files_read(struct task_files *files, pid_t tid, enum task_file file, char *buffer,
                        size_t size);

/* Closes what is kept of this thread. */
void task_files_forget(struct task_files *files, pid_t tid);

/*
 * A file descriptor that lives in someone else's process. The program may close it and get the
 * same number for a file of its own, so it is checked before each use.
 */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

enum {
    GUARDED_FD_FIRST_HIGH = 512
};

struct guarded_fd {
    bool open;
    int fd;
    dev_t device;
    ino_t inode;
};

/* Takes over `fd` and moves it above the numbers that the program is using. False if fd < 0. */
bool guarded_fd_adopt(struct guarded_fd *guard, int fd);

/* Remembers which file `fd` is, without owning it. */
bool guarded_fd_watch(struct guarded_fd *guard, int fd);

/* The descriptor, or -1 if it no longer is that file. */
int guarded_fd_get(const struct guarded_fd *guard);

void guarded_fd_close(struct guarded_fd *guard);

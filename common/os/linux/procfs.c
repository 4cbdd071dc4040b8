#include "common/os/linux/procfs.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/util/array.h"
#include "common/util/text.h"

enum {
    READ_SIZE = 4096
};

/* Not through libc, whose functions would let pthread_cancel end a thread inside our hooks. */
static int open_file(const char *path)
{
    return (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
}

static ssize_t read_and_close(int fd, char *buffer, size_t size)
{
    if (fd < 0)
        return -1;
    ssize_t length = syscall(SYS_read, fd, buffer, size - 1);
    syscall(SYS_close, fd);
    buffer[MAX(length, 0)] = '\0';
    return length;
}

ssize_t procfs_read(const char *path, char *buffer, size_t size)
{
    return read_and_close(open_file(path), buffer, size);
}

char *procfs_read_whole(const char *path)
{
    int fd = open_file(path);
    if (fd < 0)
        return NULL;
    ARRAY(char) text = {0};
    ssize_t length;
    do {
        length = ARRAY_RESERVE(&text, text.count + READ_SIZE)
                     ? syscall(SYS_read, fd, text.items + text.count, READ_SIZE)
                     : -1;
        text.count += (size_t)MAX(length, 0);
    } while (length > 0);
    syscall(SYS_close, fd);
    if (length == 0)
        text.items[text.count] = '\0';
    else
        ARRAY_FINISH(&text);
    return text.items;
}

int procfs_open_task(pid_t tid, const char *file)
{
    char path[64];
    text_print(path, sizeof path, "/proc/self/task/%d/%s", tid, file);
    return open_file(path);
}

ssize_t procfs_read_task(pid_t tid, const char *file, char *buffer, size_t size)
{
    return read_and_close(procfs_open_task(tid, file), buffer, size);
}

bool procfs_read_start_ns(const char *path, uint64_t *ns)
{
    char line[1024];
    /* The name, which is the second field, may hold anything. The start is the 22nd. */
    const char *next = procfs_read(path, line, sizeof line) > 0 ? strrchr(line, ')') : NULL;
    for (int field = 2; next && field < 22; field++)
        next = strchr(next + 1, ' ');
    if (!next)
        return false;
    *ns = strtoull(next, NULL, 10) * (NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK));
    return true;
}

bool procfs_parse_name(const char *line, ssize_t length, char name[THREAD_NAME_SIZE])
{
    if (length < 1)
        return false;
    text_print(name, THREAD_NAME_SIZE, "%.*s", (int)length - 1, line);
    return true;
}

bool procfs_parse_runnable_ns(const char *line, ssize_t length, uint64_t *ns)
{
    const char *second_field = length > 0 ? strchr(line, ' ') : NULL;
    /* A kernel that keeps no such statistics prints zeros. */
    if (!second_field || strcmp(line, "0 0 0\n") == 0)
        return false;
    *ns = strtoull(second_field, NULL, 10);
    return true;
}

#include "sampler/collect/thread_reader.h"

#include <sys/resource.h>
#include <unistd.h>

#include "common/util/macros.h"

void task_files_init(struct task_files *files, bool has_own_table)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    *files = (struct task_files){has_own_table && limit.rlim_cur >= 2 * FIRST_OWN_DESCRIPTOR};
}

static struct task_slot *slot_of(struct task_files *files, pid_t tid)
{
    return &files->slots[tid % TASK_FILES_THREADS];
}

static void empty(struct task_slot *slot)
{
    for (int file = 0; file < TASK_FILE_COUNT; file++) {
        if (slot->fds[file] > 0)
            close(slot->fds[file]);
    }
    *slot = (struct task_slot){0};
}

void task_files_forget(struct task_files *files, pid_t tid)
{
    if (slot_of(files, tid)->tid == tid)
        empty(slot_of(files, tid));
}

ssize_t task_files_read(struct task_files *files, pid_t tid, enum task_file file, char *buffer,
                        size_t size)
{
    static const char *const names[TASK_FILE_COUNT] = {"comm", "schedstat", "syscall"};
    struct task_slot *slot = slot_of(files, tid);
    if (!files->may_keep || (slot->tid && slot->tid != tid))
        return procfs_read_task(tid, names[file], buffer, size);

    slot->tid = tid;
    if (slot->fds[file] <= 0 && (slot->fds[file] = procfs_open_task(tid, names[file])) < 0)
        return -1;
    ssize_t length = pread(slot->fds[file], buffer, size - 1, 0);
    buffer[MAX(length, 0)] = '\0';
    /* The thread is gone, and another may get its id. */
    if (length < 0)
        empty(slot);
    return length;
}

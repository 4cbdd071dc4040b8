#include "common/os/thread.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/os/linux/procfs.h"

enum {
    EXEC_WAIT_MS = 250
};

static cpu_set_t allowed_cores;
static bool files_are_separate;

os_thread_id os_current_thread(void)
{
    return gettid();
}

bool os_thread_name(os_thread_id thread, char name[THREAD_NAME_SIZE])
{
    char line[PROCFS_LINE_SIZE];
    return procfs_parse_name(line, procfs_read_task(thread, "comm", line, sizeof line), name);
}

void os_current_thread_name(char name[THREAD_NAME_SIZE])
{
    prctl(PR_GET_NAME, name);
}

bool os_thread_running_ns(os_thread_id thread, uint64_t *ns)
{
    struct timespec time;
    if (clock_gettime(kernel_thread_clock(thread), &time) != 0)
        return false;
    *ns = timespec_ns(time);
    return true;
}

uint64_t os_current_thread_running_ns(void)
{
    return kernel_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

bool os_thread_runnable_ns(os_thread_id thread, uint64_t *ns)
{
    char line[PROCFS_LINE_SIZE];
    ssize_t length = procfs_read_task(thread, "schedstat", line, sizeof line);
    return procfs_parse_runnable_ns(line, length, ns);
}

bool os_thread_is_ready(os_thread_id thread)
{
    char status[PROCFS_LINE_SIZE];
    return procfs_read_task(thread, "stat", status, sizeof status) > 0 && strstr(status, ") R ");
}

void os_thread_yield(void)
{
    sched_yield();
}

void os_sleep_ms(unsigned ms)
{
    usleep(ms * 1000);
}

bool os_exit_hook_create(os_exit_hook *hook, void (*at_exit)(void *value))
{
    return pthread_key_create(hook, at_exit) == 0;
}

bool os_exit_hook_set(os_exit_hook hook, void *value)
{
    return pthread_setspecific(hook, value) == 0;
}

/* Before the program pins its threads. */
__attribute__((constructor)) static void remember_allowed_cores(void)
{
    int saved_errno = errno;
    sched_getaffinity(getpid(), sizeof allowed_cores, &allowed_cores);
    errno = saved_errno;
}

static void *run_thread(void *argument)
{
    struct os_thread *thread = argument;
    prctl(PR_SET_NAME, thread->name);
    /* glibc returns its built-in C locale, which needs no freeing. */
    uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    thread->run(thread);
    return NULL;
}

/* Linux refuses with EAGAIN while another thread is in exec, which soon fails or ends us all. */
static int create_thread(struct os_thread *thread, const pthread_attr_t *attributes)
{
    for (int waited_ms = 0;; waited_ms++) {
        int error = pthread_create(&thread->handle, attributes, run_thread, thread);
        if (error && error != EAGAIN)
            error = pthread_create(&thread->handle, NULL, run_thread, thread);
        if (error != EAGAIN || waited_ms == EXEC_WAIT_MS)
            return error;
        os_sleep_ms(1);
    }
}

bool os_thread_start(struct os_thread *thread)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setaffinity_np(&attributes, sizeof allowed_cores, &allowed_cores);
    pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
    pthread_attr_setschedpolicy(&attributes, SCHED_OTHER);

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = create_thread(thread, &attributes) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void os_thread_join(struct os_thread *thread)
{
    if (pthread_equal(thread->handle, pthread_self()))
        pthread_detach(thread->handle);
    else
        pthread_join(thread->handle, NULL);
}

void os_thread_allow_faults(void)
{
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

/*
 * Other code runs on our threads too, such as a preloaded library's hooks, and means the program's
 * files by the low numbers. Here these lead to something that can be neither read nor written.
 */
static void fill_low_descriptors(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    long count = (long)MIN(FIRST_OWN_DESCRIPTOR, limit.rlim_cur / 2);
    long fd = syscall(SYS_openat, AT_FDCWD, "/", O_PATH);
    while (fd >= 0 && fd + 1 < count)
        fd = syscall(SYS_dup, fd);
}

/* Linux refuses before 5.9. */
void os_thread_separate_files(void)
{
    files_are_separate = close_range(0, ~0U, CLOSE_RANGE_UNSHARE) == 0;
    if (files_are_separate)
        fill_low_descriptors();
}

bool os_files_are_separate(void)
{
    return files_are_separate;
}

void os_list_threads(void (*visit)(void *context, os_thread_id thread), void *context)
{
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return;
    for (const struct dirent *entry; (entry = readdir(tasks));) {
        pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (tid > 0)
            visit(context, tid);
    }
    closedir(tasks);
}

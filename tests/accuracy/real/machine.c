#include "tests/accuracy/real/machine.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "common/util/checked_alloc.h"
#include "common/util/macros.h"

enum {
    FILE_BLOCK_BYTES = 4096
};

struct thread_start {
    const char *name;
    void (*function)(void);
    enum priority priority;
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t posted;
    unsigned count;
} semaphores[SEMAPHORE_COUNT];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int file_requests[2], file_blocks[2];
static uint64_t start_ns;

uint64_t machine_read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

uint64_t machine_now_ns(void)
{
    return machine_read_clock(CLOCK_MONOTONIC);
}

/* A process of its own, so that no thread of the game ends a read. It ends with the game. */
static void start_file_server(void)
{
    pid_t child = pipe(file_requests) == 0 && pipe(file_blocks) == 0 ? fork() : -1;
    if (child < 0)
        err(1, "cannot start the file server");
    if (child > 0)
        return;
    close(file_requests[1]);
    static const char block[FILE_BLOCK_BYTES];
    for (uint64_t ns; read(file_requests[0], &ns, sizeof ns) == sizeof ns;) {
        machine_wait_until(machine_now_ns() + ns, WAIT_FOR_CLOCK);
        if (write(file_blocks[1], block, sizeof block) < 0)
            break;
    }
    _exit(0);
}

void machine_init(void)
{
    start_file_server();
    pthread_setname_np(pthread_self(), "game");
    for (int i = 0; i < SEMAPHORE_COUNT; i++) {
        pthread_mutex_init(&semaphores[i].lock, NULL);
        pthread_cond_init(&semaphores[i].posted, NULL);
    }
    start_ns = machine_now_ns();
}

/* The thread stays, so that machine_print_load finds it. */
static void *run_thread(void *argument)
{
    struct thread_start start = *(struct thread_start *)argument;
    free(argument);
    pthread_setname_np(pthread_self(), start.name);
    if (start.priority == PRIORITY_BACKGROUND)
        pthread_setschedparam(pthread_self(), SCHED_IDLE, &(struct sched_param){0});
    start.function();
    for (;;)
        pause();
    return NULL;
}

void machine_start_thread(const char *name, void (*function)(void), enum priority priority)
{
    struct thread_start *start = CHECK_ALLOC(malloc(sizeof *start));
    *start = (struct thread_start){name, function, priority};
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_thread, start) != 0)
        errx(1, "cannot start the thread %s", name);
}

size_t machine_enter(const char *function)
{
    (void)function;
    return 0;
}

void machine_leave(const size_t *callers)
{
    (void)callers;
}

void machine_read_file(uint64_t ns)
{
    char block[FILE_BLOCK_BYTES];
    if (write(file_requests[1], &ns, sizeof ns) < 0 ||
        read(file_blocks[0], block, sizeof block) <= 0)
        err(1, "cannot read from the pipe");
}

void machine_lock(void)
{
    pthread_mutex_lock(&lock);
}

void machine_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* A timer's descriptor stands for the device or the file. */
void machine_wait_until(uint64_t time_ns, enum wait_for what)
{
    struct timespec until = {(time_t)(time_ns / NS_PER_S), (long)(time_ns % NS_PER_S)};
    if (what == WAIT_FOR_CLOCK) {
        while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
            continue;
        return;
    }

    static _Thread_local int timer = -1;
    timer = timer < 0 ? timerfd_create(CLOCK_MONOTONIC, 0) : timer;
    if (timerfd_settime(timer, TFD_TIMER_ABSTIME, &(struct itimerspec){.it_value = until}, NULL))
        err(1, "cannot set a timer");
    uint64_t expirations;
    while ((what == WAIT_FOR_FILE ? read(timer, &expirations, sizeof expirations)
                                  : poll(&(struct pollfd){timer, POLLIN}, 1, -1)) < 0)
        continue;
}

void machine_spin_until(uint64_t time_ns)
{
    while (machine_now_ns() < time_ns)
        continue;
}

void machine_post(enum semaphore semaphore)
{
    pthread_mutex_lock(&semaphores[semaphore].lock);
    semaphores[semaphore].count++;
    pthread_mutex_unlock(&semaphores[semaphore].lock);
    pthread_cond_signal(&semaphores[semaphore].posted);
}

void machine_take(enum semaphore semaphore)
{
    pthread_mutex_lock(&semaphores[semaphore].lock);
    while (semaphores[semaphore].count == 0)
        pthread_cond_wait(&semaphores[semaphore].posted, &semaphores[semaphore].lock);
    semaphores[semaphore].count--;
    pthread_mutex_unlock(&semaphores[semaphore].lock);
}

unsigned machine_count(enum semaphore semaphore)
{
    pthread_mutex_lock(&semaphores[semaphore].lock);
    unsigned count = semaphores[semaphore].count;
    pthread_mutex_unlock(&semaphores[semaphore].lock);
    return count;
}

/* Leaves `line` empty if there is no such file. */
static void read_task_file(const char *task, const char *name, char *line, int size)
{
    char path[320];
    snprintf(path, sizeof path, "/proc/self/task/%s/%s", task, name);
    FILE *file = fopen(path, "r");
    if (!file || !fgets(line, size, file))
        line[0] = '\0';
    if (file)
        fclose(file);
}

void machine_print_load(void)
{
    uint64_t longest_ns = 0;
    DIR *tasks = CHECK_ALLOC(opendir("/proc/self/task"));
    for (const struct dirent *task; (task = readdir(tasks));) {
        char name[32], times[128];
        read_task_file(task->d_name, "comm", name, sizeof name);
        read_task_file(task->d_name, "schedstat", times, sizeof times);
        const char *waiting = strchr(times, ' ');
        if (waiting && !strstr(name, "drawprof") && !strstr(name, "database"))
            longest_ns = MAX(longest_ns, strtoull(waiting, NULL, 10));
    }
    closedir(tasks);
    printf("= core_wait %f\n", (double)longest_ns / (double)(machine_now_ns() - start_ns));
}

/*
 * sampler-workload SECONDS BUSY_THREADS IDLE_THREADS
 *
 * Busy threads do fixed pieces of work, 25 calls deep, with some 60,000 different stacks. Prints
 * what the sampler's threads used, and what a piece cost in the middle third of the run over what
 * it cost in the other two: to sample only that third compares like with like on a noisy machine.
 */
#include <dirent.h>
#include <string.h>
#include <unistd.h>

#include "common/os/linux/procfs.h"
#include "common/os/thread.h"
#include "common/util/array.h"
#include "tests/sampler/work.h"

enum {
    CALLS_PER_PIECE = 200,
    VARIED_LEVELS = 8,
    FIXED_LEVELS = 8,
    MAX_BUSY_THREADS = 16,
};

#define SETTLING_SHARE 0.2

struct busy_thread {
    pthread_t thread;
    bool presents;
    ARRAY(double) pieces_ms[2]; /* outside and inside the middle third */
};

static double origin_ms, length_ms;

static uint64_t descend(uint64_t path, int levels);

#define DEFINE_STEP(name, factor)                            \
    ON_STACK static uint64_t name(uint64_t path, int levels) \
    {                                                        \
        return descend(path >> 2, levels - 1) * (factor);    \
    }
DEFINE_STEP(parse, 3)
DEFINE_STEP(look_up, 5)
DEFINE_STEP(convert, 7)
DEFINE_STEP(record, 11)

ON_STACK static uint64_t descend(uint64_t path, int levels)
{
    static uint64_t (*const steps[])(uint64_t, int) = {parse, look_up, convert, record};
    if (levels > 0)
        return steps[path % COUNT_OF(steps)](path, levels) + 1;
    for (int i = 0; i < 20000; i++)
        path = path * 6364136223846793005u + (path >> 33) + 1;
    return path;
}

ON_STACK static uint64_t do_piece(uint64_t path, int levels)
{
    volatile char locals[400] = {0};
    if (levels > 0)
        return do_piece(path, levels - 1) + locals[0];
    for (int i = 0; i < CALLS_PER_PIECE; i++)
        path += descend(path >> 20, VARIED_LEVELS) + 0x9e3779b97f4a7c15u;
    return path;
}

static void *run_busy(void *argument)
{
    struct busy_thread *self = argument;
    for (uint64_t path = 1; wall_ms() < origin_ms + length_ms;) {
        double start = running_ms();
        path = do_piece(path, FIXED_LEVELS);
        double ms = running_ms() - start, thirds = 3 * (wall_ms() - origin_ms) / length_ms;
        if (thirds - (int)thirds > SETTLING_SHARE)
            CHECK(ARRAY_PUSH(&self->pieces_ms[(int)thirds == 1], ms));
        if (self->presents)
            present();
        else
            glClear(0);
    }
    return NULL;
}

static void *run_idle(void *unused)
{
    pause();
    return unused;
}

static double sampler_running_ms(void)
{
    double ms = 0;
    DIR *tasks = opendir("/proc/self/task");
    CHECK(tasks);
    for (const struct dirent *task; (task = readdir(tasks));) {
        pid_t tid = (pid_t)strtol(task->d_name, NULL, 10);
        char name[THREAD_NAME_SIZE];
        uint64_t ns;
        if (tid && os_thread_name(tid, name) && strstr(name, "drawprof-s") == name &&
            os_thread_running_ns(tid, &ns))
            ms += (double)ns / NS_PER_MS;
    }
    closedir(tasks);
    return ms;
}

static int compare_times(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

static double median(double *values, size_t count)
{
    CHECK(count);
    array_sort(values, count, sizeof *values, compare_times);
    return values[count / 2];
}

int main(int argc, char **argv)
{
    static struct busy_thread busy[MAX_BUSY_THREADS] = {{.presents = true}};
    CHECK(argc == 4);
    long busy_count = strtol(argv[2], NULL, 10);
    CHECK(busy_count >= 1 && busy_count <= MAX_BUSY_THREADS);
    for (long i = strtol(argv[3], NULL, 10); i > 0; i--)
        start_thread(run_idle, NULL);
    present();
    origin_ms = wall_ms();
    length_ms = 1e3 * strtod(argv[1], NULL);
    for (long i = 1; i < busy_count; i++)
        busy[i].thread = start_thread(run_busy, &busy[i]);
    run_busy(&busy[0]);
    for (long i = 1; i < busy_count; i++)
        pthread_join(busy[i].thread, NULL);

    char status[4096];
    CHECK(procfs_read("/proc/self/status", status, sizeof status) > 0 && strstr(status, "VmHWM:"));
    double memory_kb = strtod(strstr(status, "VmHWM:") + strlen("VmHWM:"), NULL);
    printf("= middle_ratio %f\n= sampler_share %f\n= memory_mb %f\n",
           median(busy[0].pieces_ms[1].items, busy[0].pieces_ms[1].count) /
               median(busy[0].pieces_ms[0].items, busy[0].pieces_ms[0].count),
           sampler_running_ms() / length_ms, memory_kb / 1024);
    return 0;
}

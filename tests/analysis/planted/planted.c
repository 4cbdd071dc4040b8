/*
 * usage: planted-API gpu|cpu-app|cpu-driver|paced|guest-thread|stutters
 *
 * Renders at a planted limit, or with a planted stutter of each cause, for which it prints
 * "CAUSE FRAME". The effects are large, so that they stand out on a loaded machine.
 */
#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/util/macros.h"
#include "tests/analysis/planted/renderer.h"

enum {
    LIMIT_MS = 1500,
    FEWEST_LIMIT_FRAMES = 12,
    LIMIT_WORK_MS = 22,
    PACED_FRAME_MS = 100,
    STUTTER_WORK_MS = 120,
    STUTTER_WAIT_MS = 300,
    FRAMES_BETWEEN_STUTTERS = 10,
    HOGS = 3,
};

static uint64_t now_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

static void repeat_for_cpu_ms(void (*work)(void), unsigned ms)
{
    for (uint64_t end = now_ns(CLOCK_THREAD_CPUTIME_ID) + ms * NS_PER_MS;
         now_ns(CLOCK_THREAD_CPUTIME_ID) < end;)
        work();
}

static void planted_arithmetic(void)
{
    for (volatile unsigned i = 0; i < 100000; i++)
        continue;
}

/* By count: a loaded machine would preempt the thread as it reads its clock, outside the calls. */
static void occupy_driver(int calls)
{
    while (calls-- > 0)
        renderer_occupy_driver();
}

static void limit_by_gpu(void)
{
    renderer_shade(400);
}

static void limit_by_app(void)
{
    repeat_for_cpu_ms(planted_arithmetic, LIMIT_WORK_MS);
}

static void limit_by_driver(void)
{
    occupy_driver(200);
}

static void limit_by_sleep(void)
{
    static uint64_t due_ns;
    due_ns = MAX(due_ns + PACED_FRAME_MS * NS_PER_MS, now_ns(CLOCK_MONOTONIC));
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                    &(struct timespec){(time_t)(due_ns / NS_PER_S), (long)(due_ns % NS_PER_S)},
                    NULL);
}

static void *emulate_guest(void *frames)
{
    pthread_setname_np(pthread_self(), "guest");
    /* Work that always took the same time would be a clock. */
    for (unsigned short seed[3] = {1, 2, 3};;) {
        repeat_for_cpu_ms(planted_arithmetic, 2 * LIMIT_WORK_MS - 4 + (unsigned)nrand48(seed) % 9);
        sem_post(frames);
    }
    return NULL;
}

static void limit_by_guest_thread(void)
{
    static sem_t frames;
    static pthread_t guest;
    if (!guest && (sem_init(&frames, 0, 0) || pthread_create(&guest, NULL, emulate_guest, &frames)))
        errx(1, "cannot start a thread");
    sem_wait(&frames);
}

static void stutter_by_compile(void)
{
    for (int i = 0; i < 4; i++)
        renderer_compile();
}

static void stutter_by_upload(void)
{
    for (int i = 0; i < 32; i++)
        renderer_upload();
}

static void stutter_by_readback(void)
{
    for (int i = 0; i < 32; i++)
        renderer_read_back();
}

static void stutter_by_gpu(void)
{
    renderer_shade(3000);
}

static void stutter_by_app(void)
{
    repeat_for_cpu_ms(planted_arithmetic, STUTTER_WORK_MS);
}

static void stutter_by_driver(void)
{
    occupy_driver(1200);
}

static void stutter_by_blocking(void)
{
    usleep(STUTTER_WAIT_MS * 1000);
}

static void *hog(void *is_over)
{
    while (!atomic_load_explicit((atomic_bool *)is_over, memory_order_relaxed))
        continue;
    return NULL;
}

/* The hogs inherit this thread's one core, and it gives way to them whenever it gets that. */
static void stutter_by_preemption(void)
{
    cpu_set_t all, one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    if (sched_getaffinity(0, sizeof all, &all) || sched_setaffinity(0, sizeof one, &one))
        err(1, "cannot choose a core");

    atomic_bool is_over = false;
    pthread_t hogs[HOGS];
    for (int i = 0; i < HOGS; i++) {
        if (pthread_create(&hogs[i], NULL, hog, &is_over))
            errx(1, "cannot start a thread");
    }
    for (uint64_t end = now_ns(CLOCK_MONOTONIC) + STUTTER_WAIT_MS * NS_PER_MS;
         now_ns(CLOCK_MONOTONIC) < end;)
        sched_yield();
    atomic_store_explicit(&is_over, true, memory_order_relaxed);
    for (int i = 0; i < HOGS; i++)
        pthread_join(hogs[i], NULL);
    sched_setaffinity(0, sizeof all, &all);
}

struct plant {
    const char *name;
    void (*run)(void);
};

static const struct plant limits[] = {
    {"gpu", limit_by_gpu},
    {"cpu-app", limit_by_app},
    {"paced", limit_by_sleep},
    {"cpu-driver", limit_by_driver},
    {"guest-thread", limit_by_guest_thread},
};

static const struct plant stutters[] = {
    {"compile", stutter_by_compile},   {"upload", stutter_by_upload},
    {"readback", stutter_by_readback}, {"gpu", stutter_by_gpu},
    {"app", stutter_by_app},           {"driver", stutter_by_driver},
    {"blocked", stutter_by_blocking},  {"preempted", stutter_by_preemption},
};

static unsigned frame;

static void end_frame(void)
{
    renderer_shade(1);
    renderer_next_frame();
    frame++;
}

static void render_calm_frames(int count)
{
    while (count-- > 0) {
        usleep(2000);
        end_frame();
    }
}

static void render_stutters(void)
{
    render_calm_frames(2 * FRAMES_BETWEEN_STUTTERS);
    for (size_t i = 0; i < COUNT_OF(stutters); i++) {
        printf("%s %u\n", stutters[i].name, frame);
        stutters[i].run();
        end_frame();
        render_calm_frames(FRAMES_BETWEEN_STUTTERS);
    }
}

static void render_at_limit(const char *name)
{
    const struct plant *limit = limits;
    while (strcmp(limit->name, name) != 0) {
        if (++limit == limits + COUNT_OF(limits))
            errx(2, "there is no limit named %s", name);
    }
    end_frame();
    for (uint64_t end = now_ns(CLOCK_MONOTONIC) + LIMIT_MS * NS_PER_MS;
         now_ns(CLOCK_MONOTONIC) < end || frame < FEWEST_LIMIT_FRAMES;) {
        limit->run();
        end_frame();
    }
}

int main(int argc, char **argv)
{
    if (argc != 2)
        errx(2, "usage: %s LIMIT | stutters", argv[0]);
    renderer_open();
    if (strcmp(argv[1], "stutters") == 0)
        render_stutters();
    else
        render_at_limit(argv[1]);
    renderer_close();
    return 0;
}

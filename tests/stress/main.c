/* stress-program CASE [NUMBER]: uses both APIs and drawprof.h, and is hard on whatever watches. */
#include <glob.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/os/thread.h"
#include "tests/layer/support/gpu.h"
#include "tests/stress/stress.h"

static const char *argument;

/* The count takes a lock, which would hide races from TSan and be held in a forked child. */
void count_no_call(const char *command) __asm__("__wrap_facts_count_call");
void count_no_call(const char *command)
{
    (void)command;
}

long case_number(void)
{
    REQUIRE(argument);
    return strtol(argument, NULL, 10);
}

pthread_t thread_start(void *(*run)(void *), void *run_argument)
{
    /* A sanitizer clears the shadow of the whole stack. */
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 512 << 10);
    pthread_t thread;
    REQUIRE(pthread_create(&thread, &attributes, run, run_argument) == 0);
    pthread_attr_destroy(&attributes);
    return thread;
}

void thread_join(pthread_t thread)
{
    REQUIRE(pthread_join(thread, NULL) == 0);
}

static bool sampler_runs(void)
{
    glob_t files;
    bool found = false;
    char name[32];
    REQUIRE(glob("/proc/self/task/*", GLOB_NOSORT, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc && !found; i++)
        found = os_thread_name((pid_t)strtol(basename(files.gl_pathv[i]), NULL, 10), name) &&
                strcmp(name, "drawprof-sample") == 0;
    globfree(&files);
    return found;
}

void wait_for_sampler(void)
{
    while (!sampler_runs())
        sleep_ms(2);
}

static pthread_t recorders[2];
static pthread_barrier_t all_draw;
static atomic_bool stopping;

static void *record(void *unused)
{
    pthread_setname_np(pthread_self(), "recorder");
    struct vulkan_user *user = vulkan_open(false);
    vulkan_draw(user, "busy");
    pthread_barrier_wait(&all_draw);
    for (unsigned round = 1; !atomic_load(&stopping); round++) {
        vulkan_draw(user, "busy");
        if (round % 4 == 0) {
            vulkan_draw_with_new_pipeline(user);
            sleep_ms(2);
        }
    }
    vulkan_close(user);
    return unused;
}

void recorders_start(void)
{
    pthread_barrier_init(&all_draw, NULL, COUNT_OF(recorders) + 1);
    for (size_t i = 0; i < COUNT_OF(recorders); i++)
        recorders[i] = thread_start(record, NULL);
    pthread_barrier_wait(&all_draw);
}

void recorders_stop(void)
{
    atomic_store(&stopping, true);
    for (size_t i = 0; i < COUNT_OF(recorders); i++)
        thread_join(recorders[i]);
}

int main(int argc, char **argv)
{
    argument = argc > 2 ? argv[2] : NULL;
    /* This leaves volk with the loader's entry points, which serve any instance and device. */
    VkInstance instance = instance_create((struct gpu_options){.windows = true});
    vkDestroyInstance(instance, NULL);
    if (named_case_run(churn_cases, argv[1]) || named_case_run(process_cases, argv[1]))
        return 0;
    fprintf(stderr, "usage: %s CASE [NUMBER]\n", argv[0]);
    return 2;
}

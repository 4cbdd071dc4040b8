/* Scenarios whose profile is known beforehand. */
#include <alloca.h>
#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tests/sampler/work.h"

ON_STACK static double three_quarters(double ms)
{
    return burn(ms * 3 / 4);
}

ALWAYS_INLINE double inlined_quarter(double ms)
{
    return burn(ms / 4);
}

ON_STACK static double one_quarter(double ms)
{
    return inlined_quarter(ms);
}

/* ROUNDS */
void scenario_split(char **arguments)
{
    double large = 0, small = 0;
    for (long i = strtol(arguments[0], NULL, 10); i > 0; i--) {
        double ms = 30 + (double)(i * 5 % 13); /* out of step with the kernel's tick */
        large += three_quarters(ms);
        present();
        small += one_quarter(ms);
        present();
    }
    printf("{\"three_quarters\": %f, \"one_quarter\": %f}\n", large, small);
}

ON_STACK static double long_nap(void)
{
    double start = blocked_ms();
    sleep_ms(43);
    return blocked_ms() - start;
}

/* Its frame pointer is in a register that nobody can read while it sleeps. */
ON_STACK static double short_nap(size_t scratch_size)
{
    char *volatile scratch = memset(alloca(scratch_size), 0, scratch_size);
    double start = blocked_ms();
    usleep(27000);
    return blocked_ms() - start + scratch[0];
}

void scenario_sleeps(char **arguments)
{
    (void)arguments;
    double long_ms = 0, short_ms = 0;
    for (size_t i = 0; i < 24; i++) {
        long_ms += long_nap();
        burn(1);
        short_ms += short_nap(16 + i * 8);
        present();
    }
    printf("{\"long_nap\": %f, \"short_nap\": %f}\n", long_ms, short_ms);
}

ON_STACK static double look_up_pipeline(void)
{
    return burn(8);
}

ON_STACK static double wait_for_guest(void)
{
    double start = blocked_ms();
    sleep_ms(8);
    return blocked_ms() - start;
}

/* The rule for this function must claim neither its callees' stages nor the API's time. */
ON_STACK static void parse_commands(double *ms)
{
    ms[0] += burn(12);
    ms[1] += look_up_pipeline();
    double start = running_ms();
    while (running_ms() - start < 6)
        glClear(500000);
    ms[2] += running_ms() - start;
}

/* FRAMES */
void scenario_stages(char **arguments)
{
    double ms[4] = {0};
    for (long i = strtol(arguments[0], NULL, 10); i > 0; i--) {
        parse_commands(ms);
        ms[3] += wait_for_guest();
        present();
    }
    printf("{\"parsing\": %f, \"lookup\": %f, \"clear\": %f, \"idle\": %f}\n", ms[0], ms[1], ms[2],
           ms[3]);
}

ON_STACK static void good_frame(void)
{
    burn(1);
    present();
}

ON_STACK static void stutter(void)
{
    burn(400);
}

ON_STACK static void deadlock(void)
{
    pause();
}

/* Never ends. */
void scenario_hang(char **arguments)
{
    (void)arguments;
    for (int i = 0; i < 100; i++)
        good_frame();
    stutter();
    present();
    deadlock();
}

ON_STACK static void in_handler(int number)
{
    (void)number;
    burn(10);
}

ON_STACK static void raise_signal(void)
{
    raise(SIGUSR1);
}

ON_STACK static void read_clock(void)
{
    for (double start = running_ms(); running_ms() - start < 10;) {
        for (int i = 0; i < 5000; i++)
            wall_ms();
    }
}

ON_STACK static int compare_slowly(const void *left, const void *right)
{
    burn(10);
    return *(const int *)left - *(const int *)right;
}

ON_STACK static void sort_numbers(void)
{
    qsort((int[]){2, 1}, 2, sizeof(int), compare_slowly);
}

/* Time under a signal's stack frame, in the vDSO, and under libc. */
void scenario_odd_frames(char **arguments)
{
    (void)arguments;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = in_handler}, NULL);
    for (int i = 0; i < 15; i++) {
        raise_signal();
        read_clock();
        sort_numbers();
        present();
    }
}

ON_STACK static void recurse(long depth)
{
    volatile char padding[1000];
    padding[0] = 0;
    if (depth > 1)
        recurse(depth - 1);
    else
        burn(200);
    padding[1] = padding[0];
}

/* DEPTH, in stack frames of a kilobyte */
void scenario_deep(char **arguments)
{
    recurse(strtol(arguments[0], NULL, 10));
}

/* [--delete] LIBRARY... Loads, runs and unloads each in turn. */
void scenario_cores(char **arguments)
{
    bool deletes = strcmp(arguments[0], "--delete") == 0;
    for (char **path = arguments + deletes; *path; path++) {
        void *core = dlopen(*path, RTLD_NOW);
        CHECK(core && (!deletes || unlink(*path) == 0));
        double (*run_core)(double) = (double (*)(double))dlsym(core, "run_core");
        for (int i = 0; i < 30; i++) {
            run_core(10);
            present();
        }
        dlclose(core);
    }
}

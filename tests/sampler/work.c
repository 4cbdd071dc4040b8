#include "tests/sampler/work.h"

#include <string.h>
#include <time.h>

static double read_ms(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

double running_ms(void)
{
    return read_ms(CLOCK_THREAD_CPUTIME_ID);
}

double wall_ms(void)
{
    return read_ms(CLOCK_MONOTONIC);
}

double blocked_ms(void)
{
    char line[96];
    FILE *statistics = fopen("/proc/thread-self/schedstat", "r");
    CHECK(statistics && fgets(line, sizeof line, statistics) && strchr(line, ' '));
    double ms = wall_ms() - running_ms() - strtod(strchr(line, ' '), NULL) / 1e6;
    fclose(statistics);
    return ms;
}

void present(void)
{
    static int display, surface;
    eglSwapBuffers(&display, &surface);
}

void sleep_ms(double ms)
{
    long long ns = (long long)(ms * 1e6);
    CHECK(nanosleep(&(struct timespec){ns / 1000000000, ns % 1000000000}, NULL) == 0);
}

pthread_t start_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, run, argument) == 0);
    return thread;
}

void name_thread(const char *name)
{
    CHECK(pthread_setname_np(pthread_self(), name) == 0);
}

#include "tests/bench/workloads/workload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct parameters parameters = {.seconds = 1, .draws = 20000, .passes = 1, .threads = 1};
_Thread_local uint64_t reference_total;

static bool read_parameter(const char *word, const char *name, double *value)
{
    size_t length = strlen(name);
    if (strncmp(word, name, length) != 0 || word[length] != '=')
        return false;
    *value = strtod(word + length + 1, NULL);
    return true;
}

void parameters_read(int count, char **words)
{
#define READ(name) read_parameter(words[i], #name, &parameters.name)
    for (int i = 0; i < count; i++) {
        if (!(READ(warm_up) || READ(seconds) || READ(rounds) || READ(fps) || READ(draws) ||
              READ(passes) || READ(work) || READ(zone) || READ(threads) || READ(live_buffers) ||
              READ(own_stamps) || READ(work_ns))) {
            fprintf(stderr, "unknown parameter '%s'\n", words[i]);
            exit(2);
        }
    }
#undef READ
}

/* A longer step between two readings of the clock was an interruption. */
enum {
    LONGEST_STEP_NS = 400
};

static _Thread_local bool work_is_timed;

/* Takes the same time on a slow core as on a fast one, plus whatever interrupts it. */
static void spin(void)
{
    static _Thread_local int64_t owed_ns;
    owed_ns += (int64_t)parameters.work_ns;
    for (uint64_t last = read_clock(CLOCK_MONOTONIC), now; owed_ns > 0; last = now) {
        now = read_clock(CLOCK_MONOTONIC);
        if (now - last <= LONGEST_STEP_NS)
            owed_ns -= (int64_t)(now - last);
    }
}

void do_work(void)
{
    if (work_is_timed) {
        spin();
        return;
    }
    static _Thread_local volatile uint64_t result;
    uint64_t value = result;
    for (uint32_t step = parameters.work; step > 0; step--)
        value = value * 6364136223846793005 + step;
    result = value;
}

static struct work_kind *current_kind(struct stopwatch *watch)
{
    return work_is_timed ? &watch->timed : &watch->computed;
}

void stopwatch_start(struct stopwatch *watch)
{
    watch->cpu_start = read_clock(CLOCK_THREAD_CPUTIME_ID);
    watch->wall_start = read_clock(CLOCK_MONOTONIC);
}

void stopwatch_stop(struct stopwatch *watch)
{
    double wall = read_clock(CLOCK_MONOTONIC) - watch->wall_start;
    double cpu = read_clock(CLOCK_THREAD_CPUTIME_ID) - watch->cpu_start;
    if (watch->measuring && !(ARRAY_PUSH(&watch->cpu, cpu) && ARRAY_PUSH(&watch->wall, wall) &&
                              ARRAY_PUSH(&current_kind(watch)->wall, wall)))
        abort();
}

static double status_kb(const char *key)
{
    char line[256];
    double value = 0;
    FILE *file = fopen("/proc/self/status", "r");
    if (!file)
        abort();
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) == 0)
            value = strtod(line + strlen(key), NULL);
    }
    fclose(file);
    return value;
}

/* At least one round, and then more until both limits are reached. */
static void run_rounds(struct stopwatch *watch, void (*round)(void *), void *context,
                       double seconds, double rounds)
{
    uint64_t start = read_clock(CLOCK_MONOTONIC);
    uint64_t done = 0;
    do {
        uint64_t cpu_start = read_clock(CLOCK_THREAD_CPUTIME_ID);
        work_is_timed = parameters.work_ns > 0 && done % 2;
        round(context);
        done++;
        if (parameters.fps > 0) {
            uint64_t due = start + done * NS_PER_S / parameters.fps;
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                            &(struct timespec){due / NS_PER_S, due % NS_PER_S}, NULL);
        }
        if (watch->measuring)
            current_kind(watch)->cpu_ns += read_clock(CLOCK_THREAD_CPUTIME_ID) - cpu_start;
    } while (done < rounds || read_clock(CLOCK_MONOTONIC) - start < seconds * NS_PER_S);
}

void stopwatch_run(struct stopwatch *watch, void (*round)(void *), void *context)
{
    run_rounds(watch, round, context, parameters.warm_up, 0);
    watch->measuring = true;
    watch->first_resident_kb = status_kb("VmRSS:");
    struct profiler_use before = profiler_use_read();
    uint64_t start = read_clock(CLOCK_MONOTONIC);
    uint64_t process_start = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    uint64_t thread_start = read_clock(CLOCK_THREAD_CPUTIME_ID);
    run_rounds(watch, round, context, parameters.rounds ? 0 : parameters.seconds,
               parameters.rounds);
    watch->thread_cpu_ns = read_clock(CLOCK_THREAD_CPUTIME_ID) - thread_start;
    watch->process_cpu_ns = read_clock(CLOCK_PROCESS_CPUTIME_ID) - process_start;
    watch->elapsed_ns = read_clock(CLOCK_MONOTONIC) - start;
    struct profiler_use after = profiler_use_read();
    watch->profiler = (struct profiler_use){
        after.cpu_ns - before.cpu_ns, after.wake_ups - before.wake_ups, after.bytes - before.bytes};
}

static int compare_times(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

static void report_series(const char *name, series *times)
{
    ARRAY_SORT(times, compare_times);
    printf("= %s_min_ns %f\n", name, times->items[0]);
    printf("= %s_median_ns %f\n", name, times->items[times->count / 2]);
    ARRAY_FINISH(times);
}

static void report_kind(const char *name, struct work_kind *kind)
{
    if (kind->wall.count == 0)
        return;
    ARRAY_SORT(&kind->wall, compare_times);
    printf("= %s_cpu_ns %f\n", name, kind->cpu_ns / kind->wall.count);
    printf("= %s_wall_ns %f\n", name, kind->wall.items[kind->wall.count / 2]);
    ARRAY_FINISH(&kind->wall);
}

void stopwatch_report(struct stopwatch *watch)
{
    double seconds = watch->elapsed_ns / NS_PER_S;
    printf("= other_threads_ns %f\n",
           (watch->process_cpu_ns - watch->thread_cpu_ns) / watch->cpu.count);
    printf("= profiler_share %f\n", watch->profiler.cpu_ns / watch->elapsed_ns);
    printf("= profiler_wake_ups %f\n", watch->profiler.wake_ups / seconds);
    printf("= profiler_mb %f\n", watch->profiler.bytes / 1e6 * 60 / seconds);
    report_kind("computed", &watch->computed);
    report_kind("timed", &watch->timed);
    printf("= peak_kb %f\n", status_kb("VmHWM:"));
    printf("= growth_kb %f\n", status_kb("VmRSS:") - watch->first_resident_kb);
    report_series("cpu", &watch->cpu);
    report_series("wall", &watch->wall);
    fflush(stdout);
}

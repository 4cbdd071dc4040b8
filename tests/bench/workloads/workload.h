/* What the Vulkan and GL workloads share: their parameters, their loop and their reference zones.
 */
#pragma once

#include <stdbool.h>
#include <time.h>

#include "common/util/array.h"
#include "common/util/macros.h"
#include "tests/bench/workloads/profiler_use.h"

#include CYCLE_COUNTER_HEADER

/* The timer that the program itself puts around each call, to compare drawprof with. */
enum reference_zone {
    REFERENCE_NONE,
    REFERENCE_CYCLES,
    REFERENCE_CLOCK,
};

/* Given on the command line as NAME=NUMBER. */
struct parameters {
    double warm_up; /* seconds, and at least one round, before the measured ones */
    double seconds;
    double rounds; /* in place of seconds */
    double fps;    /* 0: unpaced */
    double draws;  /* in a round, each with a bind and a constant */
    double passes;
    double work;    /* steps of arithmetic before each draw */
    double work_ns; /* in every other round, spinning takes the place of that arithmetic */
    double zone;    /* enum reference_zone */
    double threads;
    double live_buffers;
    double own_stamps; /* the program writes a timestamp after each draw */
};

extern struct parameters parameters;

/* Ends the program on a word that it does not know. */
void parameters_read(int count, char **words);

typedef ARRAY(double) series;

/* The times of single rounds, in nanoseconds. One thread's. */
struct stopwatch {
    bool measuring;
    uint64_t cpu_start, wall_start;
    series cpu, wall;
    double process_cpu_ns, thread_cpu_ns; /* over all measured rounds, pauses included */
    double first_resident_kb;
    double elapsed_ns;
    struct profiler_use profiler; /* over all measured rounds */
    struct work_kind {
        double cpu_ns; /* with the pauses after its rounds */
        series wall;
    } computed, timed;
};

void stopwatch_start(struct stopwatch *watch);
void stopwatch_stop(struct stopwatch *watch);

/* Calls `round` again and again. It starts and stops the watch around what is to be measured. */
void stopwatch_run(struct stopwatch *watch, void (*round)(void *), void *context);

/* Prints the figures as lines "= NAME VALUE", and frees the series. */
void stopwatch_report(struct stopwatch *watch);

/* The program's own fixed work for one draw. */
void do_work(void);

ALWAYS_INLINE uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

ALWAYS_INLINE uint64_t reference_zone_read(enum reference_zone zone)
{
    if (zone == REFERENCE_NONE)
        return 0;
    return zone == REFERENCE_CYCLES ? cycle_counter_read() : read_clock(CLOCK_MONOTONIC);
}

extern _Thread_local uint64_t reference_total;

/* `zone` must be a constant, so that the bare loop has no trace of it. */
#define TIMED(zone, call)                                         \
    do {                                                          \
        uint64_t start = reference_zone_read(zone);               \
        call;                                                     \
        if ((zone) != REFERENCE_NONE)                             \
            reference_total += reference_zone_read(zone) - start; \
    } while (0)

/* Calls the inline `function` with the chosen zone as a constant last argument. */
#define WITH_CHOSEN_ZONE(function, ...)                                              \
    (parameters.zone == REFERENCE_NONE     ? function(__VA_ARGS__, REFERENCE_NONE)   \
     : parameters.zone == REFERENCE_CYCLES ? function(__VA_ARGS__, REFERENCE_CYCLES) \
                                           : function(__VA_ARGS__, REFERENCE_CLOCK))

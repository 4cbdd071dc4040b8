#include "cli/doctor/probe/scenes.h"

#include <drawprof.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/doctor/probe/probe.h"
#include "common/os/clock.h"
#include "common/os/thread.h"
#include "common/util/hash.h"

enum {
    /* Long beside a wake-up, a hundredth of a watchdog's patience, and no display's period. */
    HEAVY_MS = 12,
    LIGHT_DIVISOR = 3,
    MAX_GROWTH = 2,
    MAX_ROUNDS = 1 << 20,
    CALIBRATION_MS = 400, /* a GPU raises its clock only under load */
    SCENE_MS = 900,
    MAX_FRAMES = 1024,
};

enum part {
    PART_WORK,
    PART_SLEEP,
    PART_WAIT,
    PART_SUBMIT,
    PART_FRAME,
    PART_COUNT,
};

static const struct steady_scene {
    const char *name;
    enum part limit;
    unsigned work_ms, period_ms, rounds_divisor;
} steady_scenes[] = {
    {"gpu", PART_WAIT, .work_ms = 1, .rounds_divisor = 1},
    {"cpu", PART_WORK, .work_ms = HEAVY_MS, .rounds_divisor = LIGHT_DIVISOR},
    {"paced", PART_SLEEP, .work_ms = 2, .period_ms = 25, .rounds_divisor = LIGHT_DIVISOR},
};

struct series {
    double ms[MAX_FRAMES];
    double sum_ms;
    unsigned count;
};

static const struct renderer *gpu;
static unsigned frames;

static double now_ms(void)
{
    return (double)os_monotonic_ns() / NS_PER_MS;
}

/* NAN where the system does not say. */
static double preempted_ms(void)
{
    uint64_t ns;
    return os_thread_runnable_ns(os_current_thread(), &ns) ? (double)ns / NS_PER_MS : NAN;
}

static void series_add(struct series *series, double ms)
{
    series->ms[series->count++] = ms;
    series->sum_ms += ms;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double series_at_rank(struct series *series, unsigned rank)
{
    qsort(series->ms, series->count, sizeof series->ms[0], compare_doubles);
    return series->ms[rank];
}

static double series_median(struct series *series)
{
    return series_at_rank(series, series->count / 2);
}

static void end_frame(void)
{
    drawprof_frame_mark();
    frames++;
}

/* A frame of one pass. The GPU cannot have worked on it for longer than the result. */
static double time_pass(const char *label, uint32_t rounds)
{
    double start_ms = now_ms();
    gpu->submit(0, label, rounds);
    gpu->wait(0);
    double ms = now_ms() - start_ms;
    end_frame();
    return ms;
}

static void say_pixels(uint32_t rounds)
{
    static uint8_t pixels[PICTURE_BYTES];
    time_pass("picture", rounds);
    gpu->read_picture(pixels);
    bool is_blank = memcmp(pixels, pixels + 1, sizeof pixels - 1) == 0;
    if (!is_blank)
        say("pixels", "%08x", (unsigned)hash_bytes(HASH_SEED, pixels, sizeof pixels));
}

/* A delay only ever adds time. */
static double time_twice(uint32_t rounds)
{
    double first_ms = time_pass("calibration", rounds);
    double second_ms = time_pass("calibration", rounds);
    return MIN(first_ms, second_ms);
}

/*
 * Begins with one round, and scales the rounds by what the last pass took. A cost grows at most in
 * proportion to them, so at one clock no pass takes much longer than the first or HEAVY_MS.
 */
static void calibrate(void)
{
    double wanted = 1, end_ms = now_ms() + CALIBRATION_MS;
    for (bool is_far = true; is_far || now_ms() < end_ms;) {
        double growth = HEAVY_MS / time_twice((uint32_t)wanted);
        is_far = growth > MAX_GROWTH && wanted < MAX_ROUNDS;
        wanted *= MIN(growth, MAX_GROWTH);
        wanted = MAX(1, MIN(wanted, MAX_ROUNDS));
    }
    uint32_t rounds = (uint32_t)wanted;
    say("rounds", "%u", rounds);
    double heavy_ms = time_twice(rounds);
    if (heavy_ms > HEAVY_MS / 4.0 && heavy_ms > 2 * time_twice(0))
        say("grows", "yes");
    say_pixels(rounds);
}

static void say_pass(const char *label, struct series *times)
{
    char name[32];
    snprintf(name, sizeof name, "%s_count", label);
    say(name, "%u", times->count);
    snprintf(name, sizeof name, "%s_quickest_ms", label);
    say(name, "%f", series_at_rank(times, 0));
    snprintf(name, sizeof name, "%s_mean_ms", label);
    say(name, "%f", times->sum_ms / times->count);
}

static void time_passes(uint32_t rounds)
{
    static struct series empty, light, heavy;
    double end_ms = now_ms() + SCENE_MS;
    do {
        series_add(&empty, time_pass("empty", 0));
        series_add(&light, time_pass("light", rounds / LIGHT_DIVISOR));
        series_add(&heavy, time_pass("heavy", rounds));
    } while (now_ms() < end_ms && empty.count < MAX_FRAMES);
    say("empty_ms", "%f", empty.sum_ms / empty.count);
    say_pass("light", &light);
    say_pass("heavy", &heavy);
    say_pixels(rounds);
}

/* It seldom reads the clock, so that samples show work and not a limiter that spins. */
__attribute__((noinline)) static void planted_work(double end_ms)
{
    while (now_ms() < end_ms) {
        for (volatile int i = 0; i < 5000; i++)
            continue;
    }
}

/* Adds the time since `start_ms`, and returns the time now. */
static double end_part(struct series *part, double start_ms)
{
    double end_ms = now_ms();
    series_add(part, end_ms - start_ms);
    return end_ms;
}

static void run_steadily(const struct steady_scene *scene, uint32_t rounds)
{
    static struct series parts[PART_COUNT];
    double time_ms = now_ms(), end_ms = time_ms + SCENE_MS;
    for (unsigned frame = 0; time_ms < end_ms && frame < MAX_FRAMES; frame++) {
        double start_ms = time_ms;
        planted_work(start_ms + scene->work_ms);
        time_ms = end_part(&parts[PART_WORK], time_ms);
        gpu->wait(frame % PASSES_IN_FLIGHT);
        time_ms = end_part(&parts[PART_WAIT], time_ms);
        gpu->submit(frame % PASSES_IN_FLIGHT, scene->name, rounds / scene->rounds_divisor);
        time_ms = end_part(&parts[PART_SUBMIT], time_ms);
        if (time_ms < start_ms + scene->period_ms)
            os_sleep_ms((unsigned)(start_ms + scene->period_ms - time_ms + 0.5));
        end_part(&parts[PART_SLEEP], time_ms);
        end_frame();
        time_ms = end_part(&parts[PART_FRAME], start_ms);
    }
    for (unsigned slot = 0; slot < PASSES_IN_FLIGHT; slot++)
        gpu->wait(slot);
    say("frame_ms", "%f", series_median(&parts[PART_FRAME]));
    say("work_ms", "%f", series_median(&parts[PART_WORK]));
    say("submit_ms", "%f", series_median(&parts[PART_SUBMIT]));
    /* A submit may wait for the GPU too, and that must not excuse one that drawprof holds up. */
    double planted_ms =
        parts[scene->limit].sum_ms + (scene->limit == PART_WAIT ? parts[PART_SUBMIT].sum_ms : 0);
    say("planted_share", "%f", planted_ms / parts[PART_FRAME].sum_ms);
}

static void run_scene(const char *name, uint32_t rounds)
{
    double start_ms = now_ms(), preempted_before_ms = preempted_ms();
    if (strcmp(name, "passes") == 0)
        time_passes(rounds);
    for (size_t i = 0; i < COUNT_OF(steady_scenes); i++) {
        if (strcmp(name, steady_scenes[i].name) == 0)
            run_steadily(&steady_scenes[i], rounds);
    }
    say("preempted_share", "%f", (preempted_ms() - preempted_before_ms) / (now_ms() - start_ms));
}

void probe_scene(const struct renderer *renderer, const char *which, const char *scene,
                 uint32_t heavy_rounds)
{
    gpu = renderer;
    gpu->open(which);
    /* Drivers compile at the first draw. */
    time_pass("first", 0);
    if (strcmp(scene, "calibrate") == 0)
        calibrate();
    else
        run_scene(scene, MIN(heavy_rounds, MAX_ROUNDS));
    gpu->close();
    say("frames", "%u", frames);
    say("draws", "%u", frames * DRAWS_IN_PASS);
}

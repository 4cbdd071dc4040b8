/* The frames of a sampled game, for the tests of the outline. */
#pragma once

#include "tests/analysis/unit/scene.h"

#define VSYNC_MS (1000.0 / 60)
#define SLEEP "main;rest;nanosleep@libc.so.6"
#define CONDITION "main;await;pthread_cond_wait@libc.so.6;__futex_abstimed_wait_common@libc.so.6"
#define LOCK "main;take_lock;pthread_mutex_lock@libc.so.6;__lll_lock_wait@libc.so.6"
#define EVENTS "main;next_event;poll@libc.so.6"

static inline void begin(void)
{
    scene_finish(NULL);
    BEGIN(.others = {"guest"}, .sampled = true);
    FRAMES(1, 30);
}

static inline void play_with(size_t count, uint64_t draws)
{
    FRAMES(count, VSYNC_MS,
           {{.stage_ms[STAGE_PRESENT] = 12,
             .draws = draws,
             .activities = {{STACK("main;draw"), 4},
                            {STACK("main;vkQueuePresentKHR@libdrawprof.so"), 12, true,
                             STAGE_PRESENT}}}},
           {{{STACK("guest;step"), 8}}}, {{"world", 3}});
}

static inline void play(size_t count)
{
    play_with(count, 100);
}

static inline void work(size_t count, double ms, uint64_t draws)
{
    FRAMES(count, ms, {{.draws = draws, .activities = {{STACK("main;load"), ms}}}});
}

static inline struct synthetic_frame waiting(const char *stack, double ms)
{
    return (struct synthetic_frame){
        ms, {{.blocked_ms = ms - 2, .draws = 100, .activities = {{STACK(stack), ms - 2, true}}}}};
}

static inline void wait_in(const char *stack, double ms)
{
    struct synthetic_frame frame = waiting(stack, ms);
    synthetic_frames(&capture, 1, &frame);
}

static inline void expect(size_t startup_frames, size_t hitches, size_t pauses, enum bound bound)
{
    scene_load(WHOLE_CAPTURE);
    assert_int_equal(profile.outline.startup_frames, startup_frames);
    assert_int_equal(profile.hitches.all.count, hitches);
    assert_int_equal(profile.outline.pauses.count, pauses);
    if (profile.verdicts.run.bound != bound)
        fail_msg("%s: %s", bound_name(profile.verdicts.run.bound), profile.verdicts.run.evidence);
}

static inline void draw_on_change(const char *wait, size_t changes, size_t burst)
{
    uint64_t seed = 9;
    for (size_t i = 0; i < changes; i++) {
        wait_in(wait, 150 + (double)(unit_random(&seed) % 2500));
        play(burst);
    }
}

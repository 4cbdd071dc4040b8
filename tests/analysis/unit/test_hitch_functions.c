/* Which function a hitch is named by, and what is said of it. */
#include "common/capture/records_wait.h"
#include "tests/analysis/unit/scene.h"

#define COPY "main;frame;draw_world;copy_vertices;memcpy@libc.so.6"
#define AWAIT "main;frame;await_guest;pthread_cond_wait@libc.so.6"
#define LOCK "main;frame;take_core_lock;pthread_mutex_lock@libc.so.6"
#define SWAP "main;frame;show;SDL_GL_SwapWindow@libSDL2-2.0.so.0;vkQueuePresentKHR@libdrawprof.so"

enum {
    AROUND = 20,
    OTHER_TID = SYNTHETIC_FIRST_TID + SYNTHETIC_THREADS,
};

static void usual_frames(void)
{
    FRAMES(AROUND, 16, {{.activities = {{STACK(COPY), 16}}}});
}

static const struct hitch *expect(enum cause cause, const char *function)
{
    usual_frames();
    scene_load(WHOLE_CAPTURE);
    assert_int_equal(profile.hitches.all.count, 1);
    const struct hitch *hitch = profile.hitches.all.items;
    if (hitch->cause != cause || hitch->functions.count == 0)
        fail_msg("%s: %s", cause_name(hitch->cause), hitch->evidence);
    assert_string_equal(hitch->functions.items[0].name, function);
    return hitch;
}

static void the_new_caller_of_a_shared_leaf_comes_first(void **state)
{
    (void)state;
    BEGIN(.sampled = true);
    usual_frames();
    uint32_t save = STACK("main;frame;save_state;pack;copy_vertices;memcpy@libc.so.6");
    FRAMES(1, 96, {{.activities = {{STACK(COPY), 16}, {save, 80}}}});
    assert_says(expect(CAUSE_APP, "save_state")->evidence,
                "main ran 80.0 ms in save_state -> pack -> copy_vertices -> memcpy.");
}

static void a_new_function_is_named_although_its_callees_share_the_time(void **state)
{
    (void)state;
    BEGIN(.sampled = true);
    usual_frames();
    FRAMES(1, 96,
           {{.activities = {{STACK(COPY), 16},
                            {STACK("main;frame;load_level;parse"), 20},
                            {STACK("main;frame;load_level;inflate"), 20},
                            {STACK("main;frame;load_level;sort"), 20},
                            {STACK("main;frame;load_level;link"), 20}}}});
    assert_says(expect(CAUSE_APP, "load_level")->evidence, "main ran 80.0 ms in load_level.");
}

static void usual_work_that_grew_ran_longer(void **state)
{
    (void)state;
    BEGIN(.sampled = true);
    usual_frames();
    FRAMES(1, 96, {{.activities = {{STACK(COPY), 96}}}});
    const struct hitch *hitch = expect(CAUSE_APP, "copy_vertices");
    assert_false(hitch->functions.items[0].is_new);
    assert_says(hitch->evidence, "main ran 80.0 ms longer in copy_vertices");
}

static void time_spread_over_a_library_is_summed(void **state)
{
    (void)state;
    BEGIN(.sampled = true);
    usual_frames();
    FRAMES(1, 96,
           {{.activities = {{STACK(COPY), 16},
                            {STACK("main;frame;translate;a@libjit.so"), 20},
                            {STACK("main;frame;translate;b@libjit.so"), 20},
                            {STACK("main;frame;translate;c@libjit.so"), 20},
                            {STACK("main;frame;translate;d@libjit.so"), 20}}}});
    assert_says(expect(CAUSE_APP, "translate")->evidence, "(80.0 ms in libjit.so)");
}

static void hold_lock_against(uint32_t tid)
{
    synthetic_record(
        &capture, RECORD_MUTEX_WAIT, mutex_wait_record_code,
        &(struct mutex_wait_record){capture.now_ns / NS_PER_US + 9000, tid, OTHER_TID});
}

static void a_lock_names_both_sides_and_advises_no_other_thread(void **state)
{
    (void)state;
    BEGIN(.others = {"saver"}, .sampled = true);
    usual_frames();
    hold_lock_against(SYNTHETIC_FIRST_TID);
    FRAMES(1, 96, {{.blocked_ms = 80, .activities = {{STACK(LOCK), 80, true}, {STACK(COPY), 16}}}},
           {{{STACK("run;compress_state;memcpy@libc.so.6"), 80}}});
    const struct hitch *hitch = expect(CAUSE_BLOCKED, "compress_state");
    assert_says(hitch->evidence, "in take_core_lock while saver ran compress_state");
    assert_says(hitch->advice, "outside the lock");
    assert_null(strstr(hitch->advice, "another thread"));
}

static void a_locks_owner_without_samples_is_not_lost(void **state)
{
    (void)state;
    BEGIN(.sampled = true);
    usual_frames();
    hold_lock_against(SYNTHETIC_FIRST_TID);
    FRAMES(1, 96, {{.blocked_ms = 80, .activities = {{STACK(LOCK), 80, true}, {STACK(COPY), 16}}}});
    assert_says(expect(CAUSE_BLOCKED, "take_core_lock")->evidence,
                "while another thread held the lock. Run with --sample all");
}

static void frames_of_a_guest(void)
{
    FRAMES(AROUND, 16,
           {{.blocked_ms = 12, .activities = {{STACK(AWAIT), 12, true}, {STACK(COPY), 4}}}},
           {{{STACK("run;save_loop;pthread_cond_wait@libc.so.6"), 16, true}},
            {{STACK("run;guest_loop;interpret"), 12},
             {STACK("run;guest_loop;pthread_cond_wait@libc.so.6"), 4, true}}});
}

static const struct hitch *wait_for_a_guest(const char *guest, double saving_ms)
{
    FRAMES(1, 116,
           {{.blocked_ms = 112, .activities = {{STACK(AWAIT), 112, true}, {STACK(COPY), 4}}}},
           {{{STACK("run;save_loop;compress_state"), saving_ms},
             {STACK("run;save_loop;pthread_cond_wait@libc.so.6"), 116 - saving_ms, true}},
            {{STACK(guest), 92, true}, {STACK("run;guest_loop;interpret"), 24}}});
    frames_of_a_guest();
    scene_load(WHOLE_CAPTURE);
    assert_int_equal(profile.hitches.all.count, 1);
    assert_int_equal(profile.hitches.all.items->cause, CAUSE_BLOCKED);
    return profile.hitches.all.items;
}

static void a_file_is_found_on_the_thread_that_the_frame_waited_for(void **state)
{
    (void)state;
    BEGIN(.others = {"saver", "guest"}, .sampled = true);
    frames_of_a_guest();
    const struct hitch *hitch = wait_for_a_guest("run;guest_loop;load_disc;read@libc.so.6", 0);
    assert_string_equal(hitch->functions.items[0].name, "load_disc");
    assert_string_equal(hitch->waited_for, "guest");
    assert_true(hitch->is_inferred);
}

static void a_lock_is_found_on_the_thread_that_the_frame_waited_for(void **state)
{
    (void)state;
    BEGIN(.others = {"saver", "guest"}, .sampled = true);
    frames_of_a_guest();
    hold_lock_against(OTHER_TID + 1);
    assert_says(
        wait_for_a_guest("run;guest_loop;lock_memory;pthread_mutex_lock@libc.so.6", 92)->evidence,
        "in lock_memory while saver ran compress_state");
}

static void a_slow_swap_through_a_wrapper_is_named_by_its_call(void **state)
{
    (void)state;
    BEGIN(.sampled = true);
    usual_frames();
    FRAMES(1, 96,
           {{.stage_ms[STAGE_PRESENT] = 80,
             .activities = {{STACK(COPY), 16}, {STACK(SWAP), 80, true, STAGE_PRESENT}}}},
           .passes = {{"world", 1}});
    usual_frames();
    scene_load(WHOLE_CAPTURE);
    const struct hitch *hitch = profile.hitches.all.items;
    assert_says(hitch->evidence, "was blocked 80.0 ms in show -> vkQueuePresentKHR");
    assert_string_equal(hitch->advice, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(the_new_caller_of_a_shared_leaf_comes_first),
        SCENE_TEST(a_new_function_is_named_although_its_callees_share_the_time),
        SCENE_TEST(usual_work_that_grew_ran_longer),
        SCENE_TEST(time_spread_over_a_library_is_summed),
        SCENE_TEST(a_lock_names_both_sides_and_advises_no_other_thread),
        SCENE_TEST(a_locks_owner_without_samples_is_not_lost),
        SCENE_TEST(a_file_is_found_on_the_thread_that_the_frame_waited_for),
        SCENE_TEST(a_lock_is_found_on_the_thread_that_the_frame_waited_for),
        SCENE_TEST(a_slow_swap_through_a_wrapper_is_named_by_its_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <string.h>

#include "runtime/gpu/label_stack.h"
#include "runtime/recorder/frame_boundary.h"
#include "tests/support/unit.h"

/* A capital presents that surface, and a small letter closes it. */
static uint64_t frames_of(const char *script)
{
    struct frame_boundary boundary = {0};
    for (; *script; script++) {
        uint64_t surface = (uint64_t)(*script & ~0x20);
        if (*script & 0x20)
            frame_boundary_forget(&boundary, surface);
        else
            frame_boundary_present(&boundary, &surface, 1);
    }
    return boundary.frames;
}

static void frames_follow_the_window_that_presents_most(void **state)
{
    (void)state;
    assert_int_equal(frames_of("AAAA"), 4);
    assert_int_equal(frames_of("ABABABAB"), 4);
    assert_int_equal(frames_of("AABAABAAB"), 6);
    assert_int_equal(frames_of("BAABAABAA"), 6);
    assert_int_equal(frames_of("ABCABCABC"), 3);
    assert_int_equal(frames_of("AAaBB"), 4);
    assert_int_equal(frames_of("ABABBBB"), 5);
}

static void one_present_of_two_windows_is_one_frame(void **state)
{
    (void)state;
    struct frame_boundary boundary = {0};
    for (int i = 0; i < 3; i++)
        assert_true(frame_boundary_present(&boundary, (uint64_t[]){1, 2}, 2));
    assert_int_equal(boundary.frames, 3);
}

static void labels_nest_into_a_path(void **state)
{
    (void)state;
    struct label_stack stack = {0};
    label_stack_pop(&stack);
    label_stack_push(&stack, "frame", SIZE_MAX);
    label_stack_push(&stack, "", SIZE_MAX);
    label_stack_push(&stack, "shadows and more", 7);
    assert_string_equal(stack.path, "frame/shadows");
    label_stack_pop(&stack);
    label_stack_pop(&stack);
    assert_string_equal(stack.path, "frame");
}

static void endless_labels_stay_balanced(void **state)
{
    (void)state;
    struct label_stack stack = {0};
    label_stack_push(&stack, "outer", SIZE_MAX);
    for (int i = 0; i < 1000; i++)
        label_stack_push(&stack, "a rather long label", SIZE_MAX);
    assert_int_equal(strlen(stack.path), LABEL_PATH_SIZE - 1);
    for (int i = 0; i < 1000; i++)
        label_stack_pop(&stack);
    assert_string_equal(stack.path, "outer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_follow_the_window_that_presents_most),
        cmocka_unit_test(one_present_of_two_windows_is_one_frame),
        cmocka_unit_test(labels_nest_into_a_path),
        cmocka_unit_test(endless_labels_stay_balanced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

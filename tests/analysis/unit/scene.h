/* The one synthetic capture and profile that a test works on. */
#pragma once

#include <string.h>

#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

#define SCENE_TEST(name) cmocka_unit_test_teardown(name, scene_finish)
#define assert_near(value, expected) assert_true(fabs((double)(value) - (expected)) < 0.01)
#define assert_says(text, words)                       \
    do {                                               \
        if (!strstr(text, words))                      \
            fail_msg("no \"%s\" in: %s", words, text); \
    } while (0)

static struct synthetic capture;
static struct profile profile;

#define BEGIN(...) synthetic_init(&capture, (struct synthetic_options){__VA_ARGS__})
#define FRAMES(count, ...) synthetic_frames(&capture, count, &(struct synthetic_frame){__VA_ARGS__})
#define STACK(path) synthetic_stack(&capture, path)

static inline void scene_load(struct profile_options options)
{
    if (profile.samples)
        profile_finish(&profile);
    synthetic_load(&capture, &profile, options);
    assert_int_equal(profile.malformed_records, 0);
}

static inline int scene_finish(void **state)
{
    (void)state;
    if (profile.samples)
        profile_finish(&profile);
    if (capture.file)
        synthetic_finish(&capture);
    profile = (struct profile){0};
    capture.file = NULL;
    return 0;
}

#include <stdlib.h>

#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

#define MS NS_PER_MS

static struct synthetic capture;
static struct profile profile;

static int set_up(void **state)
{
    (void)state;
    synthetic_init(&capture, (struct synthetic_options){.threads = {"main", "worker"}});
    synthetic_frames(&capture, 1, &(struct synthetic_frame){100});
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    profile_finish(&profile);
    synthetic_finish(&capture);
    return 0;
}

static void define(uint32_t thread, uint32_t zone, uint32_t parent, const char *name)
{
    synthetic_record(&capture, RECORD_USER_ZONE, user_zone_record_code,
                     &(struct user_zone_record){thread, zone, parent, name});
}

static void add(uint32_t thread, struct user_zone_sum sum)
{
    synthetic_record(&capture, RECORD_USER_ZONE_SUMS, user_zone_sums_record_code,
                     &(struct user_zone_sums_record){thread, 1, {sum}});
}

static void end_frame(void)
{
    synthetic_frames(&capture, 1, &(struct synthetic_frame){100});
}

static const struct zone_node *expect_row(size_t row, const char *path, uint64_t self_ms,
                                          uint64_t total_ms)
{
    uint32_t index = profile.zones.order.items[row];
    char *found = zones_path(&profile.zones, index);
    assert_string_equal(found, path);
    free(found);
    const struct zone_node *node = &profile.zones.nodes.items[index];
    assert_int_equal(zone_sum_self_ns(&node->sums[SCOPE_ALL]), self_ms * MS);
    assert_int_equal(node->sums[SCOPE_ALL].total_ns, total_ms * MS);
    return node;
}

static void threads_share_paths_and_the_longest_come_first(void **state)
{
    (void)state;
    define(1, 1, 0, "short");
    define(1, 2, 0, "job");
    define(1, 3, 2, "a");
    define(2, 1, 0, "job");
    define(2, 2, 1, "b");
    add(1, (struct user_zone_sum){1, 1, 9 * MS});
    add(1, (struct user_zone_sum){2, 1, 1 * MS, 4 * MS});
    add(1, (struct user_zone_sum){3, 1, 2 * MS});
    add(2, (struct user_zone_sum){1, 2, 1 * MS});
    add(2, (struct user_zone_sum){2, 1, 3 * MS});
    end_frame();
    synthetic_load(&capture, &profile, WHOLE_CAPTURE);

    assert_int_equal(profile.zones.order.count, 4);
    const struct zone_node *job = expect_row(0, "job", 2, 11);
    assert_int_equal(job->sums[SCOPE_ALL].count, 3);
    assert_int_equal(job->thread, SEVERAL_THREADS);
    expect_row(1, "job/b", 3, 3);
    expect_row(2, "job/a", 2, 2);
    expect_row(3, "short", 9, 9);
}

static void a_sample_longer_than_its_zone_is_carried_over(void **state)
{
    (void)state;
    define(1, 1, 0, "draw");
    for (int frame = 0; frame < 8; frame++) {
        add(1, (struct user_zone_sum){1, 1, 1 * MS, 0, frame % 4 ? 0 : 2 * MS});
        end_frame();
    }
    synthetic_load(&capture, &profile, WHOLE_CAPTURE);

    const struct spread *frame_ms = &expect_row(0, "draw", 4, 8)->frame_self_ms;
    assert_float_equal(frame_ms->min, 0, 1e-6);
    assert_float_equal(spread_mean(frame_ms), 0.5, 1e-6);
    assert_float_equal(frame_ms->max, 1, 1e-6);
}

static void a_range_leaves_out_the_other_frames(void **state)
{
    (void)state;
    define(1, 1, 0, "loading");
    define(1, 2, 0, "playing");
    for (int frame = 1; frame < 30; frame++) {
        add(1, (struct user_zone_sum){frame < 8 ? 1 : 2, 1, 5 * MS});
        end_frame();
    }
    synthetic_load(&capture, &profile, (struct profile_options){NS_PER_S, 2 * NS_PER_S});

    assert_int_equal(profile.zones.order.count, 1);
    const struct spread *frame_ms = &expect_row(0, "playing", 50, 50)->frame_self_ms;
    assert_int_equal(frame_ms->count, 10);
    assert_float_equal(frame_ms->min, 5, 1e-6);
}

static void records_of_undefined_or_too_deep_zones_are_malformed(void **state)
{
    (void)state;
    define(2, 7, 3, "orphan");
    add(2, (struct user_zone_sum){7, 1, MS});
    for (uint32_t zone = 1; zone <= USER_ZONE_MAX_DEPTH + 1; zone++)
        define(1, zone, zone - 1, "deep");
    synthetic_load(&capture, &profile, WHOLE_CAPTURE);

    assert_int_equal(profile.malformed_records, 3);
    assert_int_equal(profile.zones.order.count, 0);
}

int main(void)
{
#define ZONE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        ZONE_TEST(threads_share_paths_and_the_longest_come_first),
        ZONE_TEST(a_sample_longer_than_its_zone_is_carried_over),
        ZONE_TEST(a_range_leaves_out_the_other_frames),
        ZONE_TEST(records_of_undefined_or_too_deep_zones_are_malformed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

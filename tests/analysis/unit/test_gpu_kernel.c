#include "analysis/model/gpu_kernel.h"
#include "tests/analysis/unit/scene.h"

static void add_reading(const char *engine, double share)
{
    struct drm_usage_record usage = {"amdgpu", engine, false, (uint64_t)(share * NS_PER_S),
                                     NS_PER_S};
    synthetic_record(&capture, RECORD_DRM_USAGE, drm_usage_record_code, &usage);
}

/* The GPU is 20% busy for 2 s that the kernel does not report, and then 60% for 3 s. */
static struct gpu_kernel_check check_against(double graphics, double compute)
{
    scene_finish(NULL);
    BEGIN();
    FRAMES(100, 20, .passes = {{"world", 4}});
    for (int second = 0; second < 3; second++) {
        for (int frame = 0; frame < 50; frame++) {
            if (frame == 49) {
                add_reading("gfx", graphics);
                add_reading("compute", compute);
            }
            FRAMES(1, 20,
                   .passes = {{"world", 9}, {GPU_BETWEEN_LABEL, 3, .kind = GPU_SPAN_BETWEEN}});
        }
    }
    scene_load(WHOLE_CAPTURE);
    return gpu_kernel_check(&profile.gpu, &profile.detail);
}

static void the_two_figures_cover_the_same_time(void **state)
{
    (void)state;
    struct gpu_kernel_check check = check_against(0.62, 0);
    assert_int_equal(check.result, KERNEL_AGREES);
    assert_near(check.timed_share, 0.6);
    assert_near(check.kernel_share, 0.62);
    assert_int_equal(profile.warnings.strings.count, 0);
}

static void engines_may_overlap_or_take_turns(void **state)
{
    (void)state;
    assert_int_equal(check_against(0.6, 0.6).result, KERNEL_AGREES);
    assert_int_equal(check_against(0.3, 0.3).result, KERNEL_AGREES);
}

static void a_disagreement_is_a_warning(void **state)
{
    (void)state;
    assert_int_equal(check_against(0.1, 0.95).result, KERNEL_COUNTS_MORE);
    assert_says(profile.warnings.strings.items[0], "60% busy, but the kernel counts 95% (compute)");
    assert_int_equal(check_against(0.3, 0.1).result, KERNEL_COUNTS_LESS);
    assert_says(profile.warnings.strings.items[0], "served other programs");
}

static void a_kernel_that_counts_nothing_is_no_witness(void **state)
{
    (void)state;
    assert_int_equal(check_against(0, 0).result, KERNEL_NOT_COMPARED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(the_two_figures_cover_the_same_time),
        SCENE_TEST(engines_may_overlap_or_take_turns),
        SCENE_TEST(a_disagreement_is_a_warning),
        SCENE_TEST(a_kernel_that_counts_nothing_is_no_witness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Runs the probe's scenes on each GPU, in Vulkan and GL, within a set time. */
#include <stdlib.h>
#include <string.h>

#include "cli/doctor/verify/comparisons.h"
#include "cli/ui/format.h"
#include "common/os/clock.h"
#include "common/util/text.h"

enum {
    TOTAL_S = 28,
    SCENE_TIMEOUT_S = 8, /* one takes little over a second */
    LEAST_TIMEOUT_S = 2, /* with less left, none is begun */
};

struct verification {
    struct doctor *doctor;
    uint64_t deadline_ns;
    unsigned counts[RESULT_COUNT];
};

enum ending {
    ENDING_GOOD,
    ENDING_FAILED, /* it crashed, or gave up */
    ENDING_HUNG,
    ENDING_OUT_OF_TIME,
};

struct scene_run {
    struct probe_run probe;
    enum ending ending;
    char why[640]; /* unless it ended well */
};

/* One device in one API. */
struct target {
    struct verification *verification;
    enum api api;
    const char *which;            /* a device's index, or a route to GL */
    struct scene_run calibration; /* without drawprof, like the next */
    struct scene_run plain_cpu;
    struct results results;
};

/* Returns whether it ended well. The caller finishes the run either way. */
static bool run_in_time(const struct verification *verification, struct scene_run *run,
                        struct probe_run_request request)
{
    *run = (struct scene_run){.ending = ENDING_OUT_OF_TIME, .why = "the time ran out"};
    uint64_t left_s = subtract_or_zero(verification->deadline_ns, os_monotonic_ns()) / NS_PER_S;
    if (left_s < LEAST_TIMEOUT_S)
        return false;
    request.folder = verification->doctor->installation.libdir;
    request.timeout_s = (unsigned)MIN(left_s, SCENE_TIMEOUT_S);
    probe_run_init(&run->probe, verification->doctor, request);
    if (run->probe.timed_out && request.timeout_s < SCENE_TIMEOUT_S)
        return false;

    const char *missing = probe_run_fact(&run->probe, "missing", 0);
    struct text why = TEXT_IN(run->why);
    if (run->probe.failure[0])
        text_append(&why, "the test program %s", run->probe.failure);
    else if (missing)
        text_append(&why, "%s", missing);
    else if (request.mode != PROBE_RUN_PLAIN && !run->probe.recorded)
        text_append(&why, "nothing was recorded");
    run->ending = run->probe.timed_out ? ENDING_HUNG : why.length ? ENDING_FAILED : ENDING_GOOD;
    return run->ending == ENDING_GOOD;
}

static bool run_scene(const struct target *target, struct scene_run *run, const char *scene,
                      enum probe_run_mode mode)
{
    struct probe_run_request request = {
        .mode = mode,
        .what = target->api == API_VULKAN ? "vulkan" : "gl",
        .argument = target->which,
        .scene = scene,
        .rounds = probe_run_fact(&target->calibration.probe, "rounds", 0) ?: "0",
    };
    return run_in_time(target->verification, run, request);
}

/* Like run_scene. A failure gets a row, and is drawprof's where the scenes work without it. */
static bool profile_scene(struct target *target, struct scene_run *run, const char *scene)
{
    if (run_scene(target, run, scene, PROBE_RUN_SAMPLED)) {
        if (!run->probe.profile.cpu.uses_api[target->api]) {
            run->ending = ENDING_FAILED;
            snprintf(run->why, sizeof run->why, "no call was seen. `drawprof doctor` may say why");
        }
        ARRAY_FOR_EACH (note, &run->probe.profile.run.notes.strings)
            results_explain(&target->results, "%s", *note);
    }
    if (run->ending == ENDING_GOOD)
        return true;

    bool is_wrong = target->plain_cpu.ending != ENDING_FAILED && run->ending == ENDING_FAILED;
    is_wrong |= target->plain_cpu.ending == ENDING_GOOD && run->ending == ENDING_HUNG &&
                scene_was_calm(&target->plain_cpu.probe);
    results_add(&target->results, format_text("scene \"%s\"", scene).text, "runs",
                run->ending == ENDING_OUT_OF_TIME ? "-" : "fails",
                is_wrong ? RESULT_WRONG : RESULT_NOT_MEASURED);
    results_explain(&target->results, "Under drawprof %s.", run->why);
    return false;
}

static void say_not_measured(struct target *target, const char *check, const char *why)
{
    results_add(&target->results, check, "-", "-", RESULT_NOT_MEASURED);
    results_explain(&target->results, "Without drawprof %s.", why);
}

static bool can_plant_gpu_cost(const struct target *target)
{
    return probe_run_fact(&target->calibration.probe, "grows", 0);
}

/* Returns whether the scene ran. */
static bool verify_passes(struct target *target)
{
    struct scene_run run;
    bool has_run = profile_scene(target, &run, "passes");
    if (has_run) {
        compare_counts(&target->results, &run.probe);
        compare_pixels(&target->results, &run.probe, &target->calibration.probe);
        if (can_plant_gpu_cost(target))
            compare_pass_times(&target->results, &run.probe);
    }
    probe_run_finish(&run.probe);
    return has_run;
}

static void verify_gpu_limit(struct target *target)
{
    if (!can_plant_gpu_cost(target)) {
        say_not_measured(target, "planted GPU cost",
                         "a pass's time does not follow its work: the machine is too busy, or the "
                         "driver runs no shaders");
        return;
    }
    struct scene_run run;
    if (profile_scene(target, &run, "gpu")) {
        compare_gpu_busy(&target->results, &run.probe);
        compare_verdict(&target->results, &run.probe, "verdict: full GPU", BOUND_GPU);
    }
    probe_run_finish(&run.probe);
}

static void verify_pacing(struct target *target)
{
    struct scene_run run;
    if (profile_scene(target, &run, "paced"))
        compare_verdict(&target->results, &run.probe, "verdict: limiter", BOUND_PACED);
    probe_run_finish(&run.probe);
}

static void verify_cpu_limit(struct target *target)
{
    struct scene_run run;
    if (profile_scene(target, &run, "cpu")) {
        compare_verdict(&target->results, &run.probe, "verdict: busy program", BOUND_CPU_APP);
        compare_program_time(&target->results, &run.probe);
        if (target->plain_cpu.ending == ENDING_GOOD)
            compare_overhead(&target->results, &run.probe, &target->plain_cpu.probe);
        else
            say_not_measured(target, "overhead", target->plain_cpu.why);
    }
    probe_run_finish(&run.probe);
}

static void say_unavailable(struct verification *verification, const char *title, const char *why)
{
    print_heading(&verification->doctor->printer, title, "%s", "");
    print_sentence(&verification->doctor->printer, "  ! ", "Not measured: %s.", why);
    verification->counts[RESULT_NOT_MEASURED]++;
}

/* The caller finishes the calibration either way. */
static bool calibrate(struct target *target, struct verification *verification, enum api api,
                      const char *which)
{
    *target = (struct target){verification, api, which};
    return run_scene(target, &target->calibration, "calibrate", PROBE_RUN_PLAIN);
}

static void verify_target(struct target *target, const char *title)
{
    struct printer *printer = &target->verification->doctor->printer;
    const struct probe_run *calibration = &target->calibration.probe;
    print_heading(printer, title, "%s", "");
    print_sentence(printer, "  Device: ", "%s", probe_run_fact(calibration, "device", 0) ?: "?");
    print_sentence(printer, "  Driver: ", "%s", probe_run_fact(calibration, "driver", 0) ?: "?");
    fflush(printer->out);

    target->results = results_counted_in(target->verification->counts);
    run_scene(target, &target->plain_cpu, "cpu", PROBE_RUN_PLAIN);
    if (verify_passes(target)) {
        verify_gpu_limit(target);
        verify_pacing(target);
        verify_cpu_limit(target);
    }
    results_print(&target->results, printer);
    probe_run_finish(&target->plain_cpu.probe);
}

static void verify_vulkan_device(struct verification *verification, const char *index)
{
    struct target target;
    struct formatted title = format_text("Vulkan, device %s", index);
    if (calibrate(&target, verification, API_VULKAN, index))
        verify_target(&target, title.text);
    else
        say_unavailable(verification, title.text, target.calibration.why);
    probe_run_finish(&target.calibration.probe);
}

/* The routes lead to one driver as a rule, so the first that works stands for all. */
static void verify_gl(struct verification *verification)
{
    char bytes[2048];
    struct text reasons = TEXT_IN(bytes);
    for (size_t i = 0; i < gl_route_count; i++) {
        struct target target;
        bool works = calibrate(&target, verification, API_GL, gl_routes[i].what);
        if (works)
            verify_target(&target, format_text("OpenGL, through %s", gl_routes[i].name).text);
        else
            text_append(&reasons, "%swith %s %s", i ? "; " : "", gl_routes[i].name,
                        target.calibration.why);
        probe_run_finish(&target.calibration.probe);
        if (works)
            return;
    }
    say_unavailable(verification, "OpenGL", bytes);
}

static int conclude(const struct verification *verification)
{
    const unsigned *counts = verification->counts;
    const char *title = counts[RESULT_WRONG]          ? "drawprof is wrong here:"
                        : !counts[RESULT_RIGHT]       ? "Nothing was verified:"
                        : counts[RESULT_NOT_MEASURED] ? "Verified in part:"
                                                      : "Verified:";
    print_heading(&verification->doctor->printer, title, "%u right, %u wrong, %u not measured.",
                  counts[RESULT_RIGHT], counts[RESULT_WRONG], counts[RESULT_NOT_MEASURED]);
    return counts[RESULT_WRONG] ? EXIT_FAILURE : EXIT_SUCCESS;
}

int doctor_verify(struct doctor *doctor)
{
    struct verification verification = {doctor, os_monotonic_ns() + TOTAL_S * NS_PER_S};
    print_heading(&doctor->printer, "drawprof " DRAWPROF_VERSION, "%s",
                  "on " DRAWPROF_ARCH ": planted costs, and what drawprof makes of them");

    /* A software device is tried only where there is no other. Further GPUs get what time is left.
     */
    struct scene_run listing;
    if (run_in_time(&verification, &listing,
                    (struct probe_run_request){.mode = PROBE_RUN_PLAIN, .what = "vulkan"}))
        verify_vulkan_device(&verification, probe_run_fact(&listing.probe, "hardware", 0) ?: "0");
    else
        say_unavailable(&verification, "Vulkan", listing.why);
    verify_gl(&verification);
    const char *index;
    for (size_t i = 1; (index = probe_run_fact(&listing.probe, "hardware", i)); i++)
        verify_vulkan_device(&verification, index);
    probe_run_finish(&listing.probe);
    return conclude(&verification);
}

/*
 * usage: capture-seed OUT vulkan|gl
 *
 * Writes a capture of a few kilobytes with a record of every kind, and hitches with several causes.
 */
#include <err.h>
#include <string.h>

#include "common/capture/records_code.h"
#include "common/capture/records_counter.h"
#include "common/capture/records_flight.h"
#include "common/capture/records_wait.h"
#include "common/capture/records_zone.h"
#include "tests/support/synthetic.h"

#define ODD_NAME "=a</script>\"\\\033[31m\302\233,;\n\377\346\274\242"

enum {
    THREAD = 1,
    VIDEO_TID = SYNTHETIC_FIRST_TID,
    GUEST_TID = SYNTHETIC_FIRST_TID + SYNTHETIC_THREADS,
    PIPELINE = 1,
    FRAMES = 14,
};

#define WRITE(kind, type, ...) \
    synthetic_record(capture, kind, type##_code, &(struct type){__VA_ARGS__})

static void write_definitions(struct synthetic *capture)
{
    WRITE(RECORD_STAGE_RULE, stage_rule_record, "decoding", "*::Dec?de*");
    WRITE(RECORD_STAGE_RULE, stage_rule_record, "apps", "read");
    if (capture->options.light)
        WRITE(RECORD_TIER, tier_record, true, 1 << STAGE_CONSTANTS, NS_PER_S);
    WRITE(RECORD_NOTE, note_record, ODD_NAME);
    WRITE(RECORD_UNKNOWN_COMMAND, note_record, "vkCmdNew");
    WRITE(RECORD_PIPELINE_NAME, name_record, PIPELINE, ODD_NAME);
    WRITE(RECORD_USER_ZONE, user_zone_record, THREAD, 1, 0, "frame");
    WRITE(RECORD_USER_ZONE, user_zone_record, THREAD, 2, 1, ODD_NAME);
}

static void write_details(struct synthetic *capture)
{
    uint64_t now_ns = capture->now_ns, ms = NS_PER_MS;
    uint32_t label = synthetic_label(capture, ODD_NAME);
    WRITE(RECORD_DROP, self_stat_record, now_ns, DROP_GPU_DRAWS, 2);
    WRITE(RECORD_COST, self_stat_record, now_ns, COST_HOOKS, ms);
    WRITE(RECORD_FRAME_WORK, frame_work_record, 70, 4096, 16);
    WRITE(RECORD_SURFACE, surface_record, 1, 640, 480, 5, 5);
    WRITE(RECORD_SURFACE, surface_record, 2, NOT_MEASURED, NOT_MEASURED, 9, 0);
    WRITE(RECORD_GPU_DRAW_SUMS, gpu_draw_sums_record, true, 1, {{PIPELINE, 40, 3 * ms}});
    WRITE(RECORD_GPU_COSTLY_DRAW, gpu_draw, PIPELINE, label, 3, capture->frame, ms);
    WRITE(RECORD_FIXED_STATISTICS, fixed_statistics_record, label, 1, 100,
          {30, 10, 30, 10, 9, 250});
    WRITE(RECORD_COUNTER, counter_record, 0, SOURCE_HARDWARE, "VALU Busy", "percent", ODD_NAME,
          true);
    WRITE(RECORD_COUNTER, counter_record, 1, SOURCE_HARDWARE, "VRAM read size", "bytes", "");
    WRITE(RECORD_COUNTER, counter_record, 0, SOURCE_SENSORS, "gpu_clock", "megahertz", "", true);
    WRITE(RECORD_COUNTER_SUMS, counter_sums_record, SOURCE_HARDWARE, label, 2, 100, 2,
          {{0, 1, ms, 8e7}, {1, 2, ms, 4096}});
    WRITE(RECORD_SENSORS, sensors_record, 1, {{0, 1800}});
    WRITE(RECORD_PIPELINE, pipeline_record, PIPELINE, capture->frame, now_ns, 7, CACHE_MISSED, ms,
          {1, {{9, SHADER_SPIRV, "vertex"}}});
    WRITE(RECORD_PIPELINE_STATISTICS, pipeline_statistics_record, PIPELINE, 2,
          {{ODD_NAME, "VGPRs", 64}, {"", "Spilled VGPRs", 3}});
    WRITE(RECORD_SHADER_FOLDER, note_record, ODD_NAME);
    WRITE(RECORD_FRAME_SHOWN, frame_shown_record, capture->frame - 1, now_ns, now_ns + 20 * ms);
    WRITE(RECORD_DRM_USAGE, drm_usage_record, "amdgpu", "gfx", false, ms, 9 * ms);
    WRITE(RECORD_DRM_USAGE, drm_usage_record, "amdgpu", "vram", true, 4096, 9 * ms);
    WRITE(RECORD_USER_ZONE_SUMS, user_zone_sums_record, THREAD, 2, {{1, 1, ms}, {2, 1, ms, ms, 9}});
    WRITE(RECORD_LONG_USER_ZONE, long_user_zone_record, THREAD, 2, capture->frame, now_ns,
          300 * ms);
    WRITE(RECORD_LOST_SAMPLES, lost_samples_record, now_ns, 3);
    WRITE(RECORD_UNSAMPLED_THREAD, unsampled_thread_record, now_ns, 7, "worker", 0, 60 * ms);
}

/* For the frame that is about to be written. */
static void write_waits(struct synthetic *capture)
{
    uint64_t now_us = capture->now_ns / NS_PER_US;
    WRITE(RECORD_SHORT_CALLS, short_calls_record, THREAD, 3, 2,
          {{STAGE_DRAW, 70, now_us + 100}, {STAGE_PRESENT, 500, now_us + 99500}});
    WRITE(RECORD_SWITCHES, switches_record, VIDEO_TID, now_us, 4,
          {{CORE_RUNNING, 20000},
           {CORE_BLOCKED, 40000},
           {CORE_PREEMPTED, 900},
           {CORE_MIXED, 39100, 2000, 300}});
    WRITE(RECORD_SWITCHES, switches_record, GUEST_TID, now_us + 5000, 2,
          {{CORE_RUNNING, 54990}, {CORE_BLOCKED, 30000}});
    WRITE(RECORD_MUTEX_WAIT, mutex_wait_record, now_us + 30000, VIDEO_TID, GUEST_TID);
}

/* One that was seen under the stack, one without a stack, and one that is estimated. */
static void write_kernel_samples(struct synthetic *capture, uint32_t stack)
{
    struct sample_call end = capture->stacks.ends.items[stack - 1];
    uint64_t now_us = capture->now_ns / NS_PER_US, frame = capture->frame - 1;
    WRITE(RECORD_SAMPLES, samples_record, 3,
          {{1, 900, now_us - 3000, frame, end.caller, end.location, SAMPLE_KERNEL},
           {1, 900, now_us - 2000, frame, 0, 0, SAMPLE_KERNEL},
           {1, 900, now_us - 1000, frame, end.caller, end.location, SAMPLE_KERNEL,
            .estimated = true}});
}

static void write_frame(struct synthetic *capture)
{
    uint32_t decode = synthetic_stack(capture, "main;_ZN5Video6DecodeIiEEvPT_.cold");
    uint32_t compile =
        synthetic_stack(capture, "main;glLinkProgram@libdrawprof.so;@libLLVM.so;block@[jit]");
    uint32_t wait = synthetic_stack(capture, "main;" ODD_NAME ";nanosleep@libc.so.6");
    uint32_t load = synthetic_stack(capture, "main;read@libc.so.6");

    struct synthetic_frame frame = {100, .passes = {{ODD_NAME, 30}}};
    struct synthetic_thread *video = &frame.threads[0];
    *video = (struct synthetic_thread){
        {[STAGE_DRAW] = 20, [STAGE_PRESENT] = 0.5},
        40,
        .draws = 50,
        .activities = {{decode, 1}, {wait, 40, true}},
    };
    frame.threads[1].blocked_ms = frame.ms;
    frame.others[0][0] = (struct synthetic_activity){decode, 1};

    if (capture->frame == 5) {
        frame.ms += video->stage_ms[STAGE_COMPILE] = 200;
        frame.pipelines_created = frame.pipelines_first_used = 1;
        video->activities[2] = (struct synthetic_activity){compile, 5, .stage = STAGE_COMPILE};
        write_details(capture);
    } else if (capture->frame == 8) {
        frame.ms += video->stage_ms[STAGE_WAIT] = 200;
        frame.passes[1] = (struct synthetic_pass){"copy", 250, 1, 1, GPU_SPAN_TRANSFER};
        video->upload_bytes = 50000000;
    } else if (capture->frame == 11) {
        WRITE(RECORD_PROCESS_STOP, process_stop_record, capture->now_ns,
              capture->options.light ? NS_PER_S : 1);
        frame.ms += 2000;
        video->blocked_ms += 2000;
        video->activities[2] = (struct synthetic_activity){load, 2000, true};
    }
    if (capture->frame >= 3)
        write_waits(capture);
    synthetic_frames(capture, 1, &frame);
    synthetic_samples_flush(capture);
    if (capture->frame == 4)
        write_kernel_samples(capture, decode);
}

static void write_gap(struct synthetic *capture)
{
    WRITE(RECORD_MARK, mark_record, capture->now_ns, capture->frame, ODD_NAME);
    synthetic_gap(capture, GAP_NOT_KEPT, 3, 30);
    WRITE(RECORD_SECOND, second_record, capture->now_ns, NS_PER_S, 10, 1, 300 * NS_PER_MS,
          NS_PER_MS, NOT_MEASURED);
    write_frame(capture);
    write_frame(capture);
}

static void write_late_names(struct synthetic *capture)
{
    WRITE(RECORD_LATE_NAME, late_name_record, 0, 1 << 16, 0, 550 * NS_PER_MS, ODD_NAME);
    WRITE(RECORD_LATE_NAME, late_name_record, 256, 4096, 502 * NS_PER_MS, NS_PER_S, "_Z5blockv");
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: capture-seed OUT vulkan|gl");
    bool is_gl = strcmp(argv[2], "gl") == 0;
    static struct synthetic capture;
    synthetic_init(&capture, (struct synthetic_options){argv[1],
                                                        ODD_NAME,
                                                        {ODD_NAME, is_gl ? NULL : "Submit"},
                                                        {"Guest"},
                                                        is_gl ? API_GL : API_VULKAN,
                                                        .software = is_gl,
                                                        .light = is_gl,
                                                        .sampled = true});
    write_definitions(&capture);
    while (capture.frame < FRAMES)
        write_frame(&capture);
    write_gap(&capture);
    write_late_names(&capture);
    synthetic_end(&capture);
    synthetic_finish(&capture);
    return 0;
}

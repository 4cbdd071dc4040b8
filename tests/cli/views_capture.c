/*
 * usage: views-capture OUT [NAME=NUMBER]...
 *
 * Writes a capture whose figures the tests of the views know. A frame takes 10 ms, in which the
 * thread "Video" draws for 3 and decodes for 4, and the GPU works for 5. Frame 150 compiles for
 * 80 ms more. The names are those of `knobs`.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "common/capture/records_counter.h"
#include "common/capture/records_zone.h"
#include "tests/support/synthetic.h"

/* A formula, markup, quotes, a terminal escape, separators, a line break and invalid UTF-8. */
#define HOSTILE "=1</script><img src=x onerror=alert(1)>\"'\\\033[31m\302\233,\n\377\346\274\242"

enum {
    HITCH_FRAME = 150,
    VIDEO = 1, /* the thread's number in the capture */
    SLEEPER = 9,
    ZONE = 1,
};

static struct {
    double frames, seed, jitter_ms;
    double draw_ms, decode_ms, submit_ms, gpu_ms; /* added to each frame */
    double present_ms;                            /* taken from `app` on the thread that presents */
    double hitch_ms, gpu_hitch;                   /* the second: the GPU is busy through it too */
    double idle_s;                                /* without a frame, at the end */
    double sleeper; /* a thread that has a part in only every third frame */
    double gaps;    /* 60 s at 50 fps are not kept before frame 300, and a pause of 20 s follows */
    double marks;   /* in frames 200 and 350, as counted without the gaps */
    double flight;
    double hostile, bare, cut_off;
} knobs = {.frames = 400, .hitch_ms = 80};

static void read_knob(const char *argument)
{
    const struct {
        const char *prefix;
        double *value;
    } table[] = {
        {"frames=", &knobs.frames},       {"seed=", &knobs.seed},
        {"jitter_ms=", &knobs.jitter_ms}, {"draw_ms=", &knobs.draw_ms},
        {"decode_ms=", &knobs.decode_ms}, {"submit_ms=", &knobs.submit_ms},
        {"gpu_ms=", &knobs.gpu_ms},       {"present_ms=", &knobs.present_ms},
        {"hitch_ms=", &knobs.hitch_ms},   {"gpu_hitch=", &knobs.gpu_hitch},
        {"sleeper=", &knobs.sleeper},     {"idle_s=", &knobs.idle_s},
        {"hostile=", &knobs.hostile},     {"bare=", &knobs.bare},
        {"cut_off=", &knobs.cut_off},     {"gaps=", &knobs.gaps},
        {"marks=", &knobs.marks},         {"flight=", &knobs.flight},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (strncmp(argument, table[i].prefix, strlen(table[i].prefix)) == 0) {
            *table[i].value = strtod(argument + strlen(table[i].prefix), NULL);
            return;
        }
    }
    errx(2, "there is no knob %s", argument);
}

static const char *named(const char *name)
{
    return knobs.hostile ? HOSTILE : name;
}

static uint64_t ns_of(double ms)
{
    return (uint64_t)(ms * NS_PER_MS);
}

static void write_details(struct synthetic *capture, double api_ms)
{
    synthetic_record(capture, RECORD_GPU_DRAW_SUMS, gpu_draw_sums_record_code,
                     &(struct gpu_draw_sums_record){
                         true, 2, {{1000, 400, ns_of(3 + knobs.gpu_ms)}, {1001, 100, ns_of(1)}}});
    synthetic_record(capture, RECORD_FIXED_STATISTICS, fixed_statistics_record_code,
                     &(struct fixed_statistics_record){synthetic_label(capture, named("scene")),
                                                       1,
                                                       1000,
                                                       {30000, 10000, 30000, 10000, 9000, 2500}});
    synthetic_record(
        capture, RECORD_USER_ZONE_SUMS, user_zone_sums_record_code,
        &(struct user_zone_sums_record){VIDEO, 1, {{ZONE, 1, ns_of(0.5), ns_of(api_ms)}}});
    synthetic_record(capture, RECORD_LONG_USER_ZONE, long_user_zone_record_code,
                     &(struct long_user_zone_record){VIDEO, ZONE, capture->frame,
                                                     capture->now_ns + ns_of(6.5),
                                                     ns_of(api_ms + 0.5)});
}

static void write_definitions(struct synthetic *capture)
{
    for (uint32_t id = 1000; id <= 1001; id++)
        synthetic_record(capture, RECORD_PIPELINE, pipeline_record_code,
                         &(struct pipeline_record){id, .hash = 0xabc000 + id - 1000});
    synthetic_record(capture, RECORD_PIPELINE_NAME, name_record_code,
                     &(struct name_record){1000, named("terrain")});
    synthetic_record(capture, RECORD_USER_ZONE, user_zone_record_code,
                     &(struct user_zone_record){VIDEO, ZONE, 0, named("render")});
}

static void write_stall(struct synthetic *capture, uint64_t end_ns, double ms)
{
    uint32_t stack = synthetic_stack(capture, "main;render;build_shader");
    struct sample_call end = capture->stacks.ends.items[stack - 1];
    struct sample sample = {
        VIDEO,      (uint32_t)(ms * 1000), end_ns / NS_PER_US,     capture->frame,
        end.caller, end.location,          .stage = STAGE_COMPILE, .stall = true};
    synthetic_record(capture, RECORD_SAMPLES, samples_record_code,
                     &(struct samples_record){1, {sample}});
}

static void write_frame(struct synthetic *capture, unsigned short seed[3])
{
    double draw_ms = 3 + knobs.draw_ms + knobs.jitter_ms * (erand48(seed) - 0.5);
    double decode_ms = 4 + knobs.decode_ms;
    double compile_ms = capture->frame == HITCH_FRAME ? knobs.hitch_ms : 0;
    struct synthetic_frame frame = {draw_ms + decode_ms + compile_ms + knobs.submit_ms +
                                        knobs.gpu_ms + 3,
                                    .pipelines_created = compile_ms > 0};
    struct synthetic_thread *video = &frame.threads[0], *submit = &frame.threads[1];
    video->stage_ms[STAGE_DRAW] = draw_ms;
    video->stage_ms[STAGE_COMPILE] = compile_ms;
    video->stage_ms[STAGE_WAIT] = knobs.gpu_ms;
    video->stage_ms[STAGE_PRESENT] = knobs.present_ms;
    video->blocked_ms = knobs.submit_ms;
    video->stage_ms[STAGE_TARGETS] = knobs.flight ? 0.001 : 0;
    video->draws = 500;
    video->upload_bytes = 4096;
    submit->stage_ms[STAGE_SUBMIT] = 0.25 + knobs.submit_ms;
    submit->stage_ms[STAGE_PRESENT] = 0.5;
    submit->blocked_ms = frame.ms - 0.75 - knobs.submit_ms;

    if (!knobs.bare) {
        const struct synthetic_activity activities[] = {
            {synthetic_stack(capture, "main;render;rasterize@libgpu.so"), draw_ms,
             .stage = STAGE_DRAW},
            {synthetic_stack(capture, knobs.hostile ? "main;" HOSTILE : "main;decode_texture"),
             decode_ms},
            {synthetic_stack(capture, "main;emulate"), 3},
        };
        memcpy(video->activities, activities, sizeof activities);
        if (knobs.flight)
            video->activities[0] = (struct synthetic_activity){
                synthetic_stack(capture, "main;render;draw@libvulkan_gpu.so"), draw_ms};
        frame.passes[0] = (struct synthetic_pass){
            named("scene"), 4 + knobs.gpu_ms + knobs.gpu_hitch * compile_ms, 0.5};
        frame.passes[1] = (struct synthetic_pass){"bloom", 1};
        write_details(capture, draw_ms + compile_ms);
        if (compile_ms > 0)
            write_stall(capture, capture->now_ns + ns_of(frame.ms), compile_ms);
    }
    if (knobs.sleeper && capture->frame % 3 == 0)
        synthetic_record(
            capture, RECORD_THREAD_FRAME, thread_frame_record_code,
            &(struct thread_frame_record){
                SLEEPER, {ns_of(frame.ms)}, .stages[STAGE_APP].self_ns = ns_of(frame.ms)});
    synthetic_frames(capture, 1, &frame);
}

static void write_idle_seconds(struct synthetic *capture)
{
    for (int second = 0; second < (int)knobs.idle_s; second++) {
        synthetic_record(capture, RECORD_THREAD_SLICE, thread_slice_record_code,
                         &(struct thread_slice_record){
                             VIDEO, {NS_PER_S}, 1, {{STAGE_WAIT, 1, 900 * NS_PER_MS}}});
        capture->now_ns = capture->slice_start_ns += NS_PER_S;
        synthetic_record(capture, RECORD_SLICE, slice_record_code,
                         &(struct slice_record){capture->now_ns, true});
    }
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(2, "usage: views-capture OUT [NAME=NUMBER]...");
    for (int i = 2; i < argc; i++)
        read_knob(argv[i]);
    static struct synthetic capture;
    synthetic_init(&capture, (struct synthetic_options){argv[1],
                                                        named("game"),
                                                        {named("Video"), "Submit"},
                                                        .sampled = !knobs.bare,
                                                        .flight = knobs.flight});
    if (!knobs.bare)
        write_definitions(&capture);
    unsigned short seed[3] = {1, 2, (unsigned short)knobs.seed};
    for (int i = 0; i < knobs.frames; i++) {
        if (knobs.marks && (i == 200 || i == 350))
            synthetic_mark(&capture, i == 200 ? named("boss") : "");
        if (knobs.gaps && i == 300) {
            synthetic_gap(&capture, GAP_NOT_KEPT, 60, 3000);
            synthetic_gap(&capture, GAP_PAUSED, 20, 0);
        }
        write_frame(&capture, seed);
    }
    write_idle_seconds(&capture);
    if (!knobs.cut_off)
        synthetic_end(&capture);
    synthetic_finish(&capture);
    return 0;
}

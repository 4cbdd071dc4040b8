/*
 * usage: paced-capture OUT [NAME=NUMBER]...
 *
 * Writes the capture of an emulator that a limiter holds at 50 fps. In a frame the thread "emu"
 * draws for 1 ms and hashes for 3, and the GPU works for 2. The names are those of `knobs`.
 */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/synthetic.h"

#define FRAME_MS 20.0

enum {
    DRAWS = 100,
    MULTI_DRAWER = 9, /* a thread's number in the capture */
    UNSAMPLED_TID = 300,
    FIRST_BRIEF_TID = 1000,
};

static struct {
    double frames, seed;
    double draw_ms, hash_ms, gpu_ms;
    double jitter;     /* each time varies by this share of itself */
    double alternates; /* every other frame has a tenth of the work */
    double spike_ms;   /* more hashing in every tenth frame */

    double helper_ms;            /* of a second "emu" that calls the API */
    double guest_ms, audio_ms;   /* of two more that do not */
    double audio_first;          /* it has the lower tid */
    double driver_ms;            /* of one that the driver started */
    double unsampled_ms;         /* of "Core", which has no samples */
    double brief_ms;             /* of "job", which is a new thread in each frame */
    double multi_draws;          /* in one call of "Batcher" */
    double renamed;              /* the program and its threads are "emu-new" */
    double load_frames, load_ms; /* after frame 0, in which everything is busy throughout */
    double pause_ms, exit_s;     /* idle in the middle of the run; busy after the last frame */
    double no_samples, software_gpu, killed; /* flags */
    double runnable_ms;
} knobs = {.frames = 100, .draw_ms = 1, .hash_ms = 3, .gpu_ms = 2, .load_ms = 100};

static struct synthetic capture;
static unsigned short seed[3] = {1, 2};

static void read_knob(const char *argument)
{
#define KNOB(name) {#name "=", &knobs.name}
    const struct {
        const char *prefix;
        double *value;
    } table[] = {
        KNOB(frames),       KNOB(seed),         KNOB(draw_ms),     KNOB(hash_ms),
        KNOB(gpu_ms),       KNOB(jitter),       KNOB(alternates),  KNOB(spike_ms),
        KNOB(helper_ms),    KNOB(guest_ms),     KNOB(audio_ms),    KNOB(audio_first),
        KNOB(unsampled_ms), KNOB(brief_ms),     KNOB(multi_draws), KNOB(renamed),
        KNOB(load_frames),  KNOB(load_ms),      KNOB(pause_ms),    KNOB(exit_s),
        KNOB(no_samples),   KNOB(software_gpu), KNOB(runnable_ms), KNOB(driver_ms),
        KNOB(killed),
    };
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (strncmp(argument, table[i].prefix, strlen(table[i].prefix)) == 0) {
            *table[i].value = strtod(argument + strlen(table[i].prefix), NULL);
            return;
        }
    }
    errx(2, "there is no knob %s", argument);
}

static uint64_t ns_of(double ms)
{
    return (uint64_t)llround(ms * NS_PER_MS);
}

static double vary(double ms)
{
    double share = knobs.alternates && capture.frame % 2 ? 0.1 : 1;
    return ms * share * (1 + knobs.jitter * (2 * erand48(seed) - 1));
}

static struct synthetic_activity running(const char *stack, double ms)
{
    return (struct synthetic_activity){knobs.no_samples ? 0 : synthetic_stack(&capture, stack), ms};
}

static struct synthetic_activity sleeping(double ms)
{
    struct synthetic_activity activity = running("main;limit;clock_nanosleep@libc.so.6", ms);
    activity.blocked = true;
    return activity;
}

static void run_and_sleep(struct synthetic_activity *activities, const char *stack, double ms)
{
    if (ms == 0)
        return;
    activities[0] = running(stack, ms);
    activities[1] = sleeping(FRAME_MS - ms);
}

/* The sampler tells of "Core" at each full second and at the end. It runs for `share` of `ms`. */
static void run_unsampled(double ms, double share, bool is_last)
{
    static double running_ns;
    uint64_t end_ns = capture.now_ns + ns_of(ms);
    for (uint64_t now_ns = capture.now_ns; knobs.unsampled_ms && (now_ns < end_ns || is_last);) {
        uint64_t next_ns = MIN(end_ns, now_ns - now_ns % NS_PER_S + NS_PER_S);
        running_ns += share * (double)(next_ns - now_ns);
        now_ns = next_ns;
        if (now_ns % NS_PER_S != 0 && !is_last)
            continue;
        synthetic_record(&capture, RECORD_UNSAMPLED_THREAD, unsampled_thread_record_code,
                         &(struct unsampled_thread_record){now_ns, UNSAMPLED_TID, "Core",
                                                           UNSAMPLED_NEEDS_SIGNAL,
                                                           (uint64_t)running_ns});
        running_ns = 0;
        is_last = false;
    }
}

static void write_extra_thread(uint32_t id, uint32_t tid, const char *name, enum stage stage,
                               struct frame_stage calls)
{
    struct thread_frame_record part = {id, {ns_of(FRAME_MS), calls.self_ns}, calls.self_ns};
    part.stages[stage] = calls;
    synthetic_record(&capture, RECORD_THREAD, thread_record_code,
                     &(struct thread_record){id, tid, name});
    synthetic_record(&capture, RECORD_THREAD_FRAME, thread_frame_record_code, &part);
}

static void write_frame(void)
{
    double draw_ms = vary(knobs.draw_ms), helper_ms = vary(knobs.helper_ms);
    double hash_ms = vary(knobs.hash_ms) + (capture.frame % 10 == 0 ? knobs.spike_ms : 0);
    double idle_ms = FRAME_MS - draw_ms - hash_ms - knobs.runnable_ms;
    struct synthetic_frame frame = {FRAME_MS};
    frame.threads[0] = (struct synthetic_thread){
        .stage_ms[STAGE_DRAW] = draw_ms,
        .blocked_ms = idle_ms,
        .runnable_ms = knobs.runnable_ms,
        .draws = DRAWS,
        .activities = {running("main;hash_textures", hash_ms), sleeping(idle_ms)}};
    frame.threads[1] = (struct synthetic_thread){.stage_ms[STAGE_SUBMIT] = helper_ms,
                                                 .blocked_ms = FRAME_MS - helper_ms};
    run_and_sleep(frame.others[knobs.audio_first != 0], "run_guest;interpret",
                  vary(knobs.guest_ms));
    run_and_sleep(frame.others[knobs.audio_first == 0], "run_audio;mix", vary(knobs.audio_ms));
    run_and_sleep(frame.others[2], "work@libvulkan_lvp.so", vary(knobs.driver_ms));
    if (knobs.gpu_ms)
        frame.passes[0] = (struct synthetic_pass){"scene", vary(knobs.gpu_ms)};

    uint32_t brief = FIRST_BRIEF_TID + (uint32_t)capture.frame;
    if (knobs.brief_ms)
        write_extra_thread(brief, brief, "job", STAGE_UPLOAD,
                           (struct frame_stage){1, ns_of(knobs.brief_ms)});
    if (knobs.multi_draws)
        write_extra_thread(MULTI_DRAWER, MULTI_DRAWER, "Batcher", STAGE_DRAW,
                           (struct frame_stage){1, ns_of(0.5), (uint64_t)knobs.multi_draws - 1});
    run_unsampled(FRAME_MS, knobs.unsampled_ms / FRAME_MS, false);
    synthetic_frames(&capture, 1, &frame);
}

static void write_loading_frame(double ms)
{
    struct synthetic_frame frame = {ms};
    frame.threads[0].stage_ms[STAGE_COMPILE] = ms;
    frame.threads[0].activities[0] = running("main;load", ms);
    frame.threads[1].blocked_ms = ms;
    frame.others[0][0] = running("run_guest;boot", knobs.guest_ms ? ms : 0);
    if (knobs.gpu_ms)
        frame.passes[0] = (struct synthetic_pass){"splash", ms / 2};
    run_unsampled(ms, 1, false);
    synthetic_frames(&capture, 1, &frame);
}

static void write_pause(double ms)
{
    struct synthetic_frame frame = {ms, {{.blocked_ms = ms}, {.blocked_ms = ms}}};
    frame.threads[0].activities[0] = sleeping(ms);
    run_unsampled(ms, 0, false);
    synthetic_frames(&capture, 1, &frame);
}

static void write_second_of_exit(void)
{
    struct synthetic_frame frame = {1000};
    frame.threads[0].activities[0] = running("main;save", frame.ms);
    synthetic_samples_add(&capture, &frame);
    synthetic_record(
        &capture, RECORD_THREAD_SLICE, thread_slice_record_code,
        &(struct thread_slice_record){1, {NS_PER_S, NS_PER_S}, 1, {{STAGE_READBACK, 1, NS_PER_S}}});
    run_unsampled(frame.ms, 1, false);
    capture.slice_start_ns = capture.now_ns += NS_PER_S;
    synthetic_record(&capture, RECORD_SLICE, slice_record_code,
                     &(struct slice_record){capture.now_ns, true});
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(2, "usage: paced-capture OUT [NAME=NUMBER]...");
    for (int i = 2; i < argc; i++)
        read_knob(argv[i]);
    seed[2] = (unsigned short)knobs.seed;
    const char *name = knobs.renamed ? "emu-new" : "emu";
    synthetic_init(&capture, (struct synthetic_options){argv[1],
                                                        name,
                                                        {name, knobs.helper_ms ? name : NULL},
                                                        {name, name, name},
                                                        .software = knobs.software_gpu,
                                                        .sampled = !knobs.no_samples});
    for (int i = 0; i <= (int)knobs.load_frames; i++)
        write_loading_frame(knobs.load_ms);
    for (int i = 0; i < (int)knobs.frames; i++) {
        if (knobs.pause_ms && i == (int)knobs.frames / 2)
            write_pause(knobs.pause_ms);
        write_frame();
    }
    for (int i = 0; i < (int)knobs.exit_s; i++)
        write_second_of_exit();
    run_unsampled(0, 0, true);
    synthetic_samples_flush(&capture);
    if (!knobs.killed)
        synthetic_end(&capture);
    synthetic_finish(&capture);
    return 0;
}

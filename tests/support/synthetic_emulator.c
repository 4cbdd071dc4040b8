/*
 * usage: synthetic-emulator OUT SECONDS
 *
 * Writes the capture of an emulator at 60 fps, with three threads, 20 passes a frame, about 1,500
 * samples a second in 20,000 stacks, and a hitch every five seconds. It is the same in every run.
 */
#include <err.h>
#include <stdlib.h>

#include "common/util/text.h"
#include "tests/support/synthetic.h"

#define FRAME_MS (1000.0 / 60)

enum {
    STACKS = 10000, /* of each busy thread */
    STACK_DEPTH = 12,
    PASSES = 20,
    FRAMES_BETWEEN_HITCHES = 300,
};

struct emulator {
    struct synthetic capture;
    unsigned short seed[3];
    uint32_t video_stacks[STACKS], guest_stacks[STACKS];
    uint32_t idle, limiter, present, compile, decode, load;
    char labels[PASSES][32];
};

static void define_stacks(struct emulator *emulator, const char *root, uint32_t *stacks)
{
    for (int i = 0; i < STACKS; i++) {
        char bytes[1024];
        struct text path = TEXT_IN(bytes);
        text_append(&path, "start_thread@libc.so.6;%s::Run", root);
        for (int depth = 1; depth <= STACK_DEPTH; depth++)
            text_append(&path, ";%s::Step%d_%d", root, depth,
                        (i >> (STACK_DEPTH - depth)) % (1 + 20 * depth));
        stacks[i] = synthetic_stack(&emulator->capture, bytes);
    }
}

static void emulator_init(struct emulator *emulator, const char *path)
{
    struct synthetic *capture = &emulator->capture;
    synthetic_init(capture, (struct synthetic_options){
                                path, "emulator", {"Video", "Submit"}, {"Guest"}, .sampled = true});
    define_stacks(emulator, "Video", emulator->video_stacks);
    define_stacks(emulator, "Guest", emulator->guest_stacks);
    emulator->idle = synthetic_stack(capture, "Queue::Pop;pthread_cond_wait@libc.so.6");
    emulator->limiter = synthetic_stack(capture, "Guest::Throttle;clock_nanosleep@libc.so.6");
    emulator->present = synthetic_stack(capture, "Submit::Run;vkQueuePresentKHR@libdrawprof.so");
    emulator->compile = synthetic_stack(
        capture, "Video::GetPipeline;vkCreateGraphicsPipelines@libdrawprof.so;optimize@libgpu.so");
    emulator->decode = synthetic_stack(
        capture, "start_thread@libc.so.6;Video::Run;Video::LoadTexture;Video::DecodeTexture");
    emulator->load = synthetic_stack(capture, "Video::LoadPack;read@libc.so.6");
    for (int i = 0; i < PASSES; i++)
        snprintf(emulator->labels[i], sizeof emulator->labels[i], "scene/pass %d", i);
}

/* As in real programs, a few stacks are hot and most are rare. */
static void add_work(struct emulator *emulator, struct synthetic_activity *activities, int ms,
                     const uint32_t *stacks)
{
    for (int i = 0; i < ms; i++) {
        double random = erand48(emulator->seed);
        activities[i] =
            (struct synthetic_activity){stacks[(int)(random * random * random * STACKS)], 1};
    }
}

static void add_hitch(struct emulator *emulator, struct synthetic_frame *frame,
                      struct synthetic_activity *activity)
{
    struct synthetic_thread *video = &frame->threads[0];
    double ms = 30 + 100 * erand48(emulator->seed);
    frame->ms += ms;
    frame->threads[1].blocked_ms += ms;
    switch (emulator->capture.frame / FRAMES_BETWEEN_HITCHES % 3) {
    case 0:
        *activity = (struct synthetic_activity){emulator->compile, ms, .stage = STAGE_COMPILE};
        video->stage_ms[STAGE_COMPILE] = ms;
        frame->pipelines_created = frame->pipelines_first_used = 3;
        break;
    case 1:
        *activity = (struct synthetic_activity){emulator->decode, ms};
        video->upload_bytes += 32000000;
        break;
    default:
        *activity = (struct synthetic_activity){emulator->load, ms, true};
        video->blocked_ms += ms;
    }
}

static void emulate_frame(struct emulator *emulator)
{
    enum {
        VIDEO_MS = 11,
        GUEST_MS = 12
    };
    struct synthetic_frame frame = {FRAME_MS + 0.4 * (erand48(emulator->seed) - 0.5)};
    struct synthetic_thread *video = &frame.threads[0], *submit = &frame.threads[1];
    for (int stage = STAGE_DRAW; stage <= STAGE_RESOURCES; stage++)
        video->stage_ms[stage] = stage == STAGE_COMPILE ? 0 : 0.4 * erand48(emulator->seed);
    video->draws = 2000;
    video->upload_bytes = 200000;
    video->blocked_ms = frame.ms - VIDEO_MS;
    add_work(emulator, video->activities, VIDEO_MS, emulator->video_stacks);
    video->activities[VIDEO_MS] =
        (struct synthetic_activity){emulator->idle, video->blocked_ms, true};

    submit->stage_ms[STAGE_SUBMIT] = 0.5;
    submit->stage_ms[STAGE_PRESENT] = submit->spinning_ms = 1.5;
    submit->blocked_ms = frame.ms - 2;
    submit->activities[0] = (struct synthetic_activity){emulator->idle, submit->blocked_ms, true};
    submit->activities[1] =
        (struct synthetic_activity){emulator->present, 2, .stage = STAGE_PRESENT};

    add_work(emulator, frame.others[0], GUEST_MS, emulator->guest_stacks);
    frame.others[0][GUEST_MS] =
        (struct synthetic_activity){emulator->limiter, frame.ms - GUEST_MS, true};

    for (int i = 0; i < PASSES; i++)
        frame.passes[i] =
            (struct synthetic_pass){emulator->labels[i], 0.08 * i * erand48(emulator->seed), 0.3};
    if (emulator->capture.frame % FRAMES_BETWEEN_HITCHES == FRAMES_BETWEEN_HITCHES / 2)
        add_hitch(emulator, &frame, &video->activities[VIDEO_MS + 1]);
    synthetic_frames(&emulator->capture, 1, &frame);
}

int main(int argc, char **argv)
{
    static struct emulator emulator;
    double seconds = argc == 3 ? strtod(argv[2], NULL) : 0;
    if (!(seconds > 0))
        errx(2, "usage: synthetic-emulator OUT SECONDS");
    emulator_init(&emulator, argv[1]);
    while ((double)emulator.capture.now_ns < seconds * NS_PER_S)
        emulate_frame(&emulator);
    synthetic_end(&emulator.capture);
    synthetic_finish(&emulator.capture);
    return 0;
}

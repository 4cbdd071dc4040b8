#include "tests/accuracy/game/game.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/capture/stage.h"
#include "common/util/macros.h"
#include "tests/accuracy/game/machine.h"
#include "tests/accuracy/game/renderer.h"
#include "tests/accuracy/game/routines.h"
#include "tests/accuracy/game/scenario.h"

enum stream {
    STREAM_PROGRAM,
    STREAM_GUEST,
    STREAM_DRIVER,
    STREAM_GPU,
    STREAM_BYSTANDER,
    STREAM_INPUT,
    STREAM_GAP,
};

enum {
    SETTLING_FRAMES = 8, /* until queues are as full as they stay, at the start and after a hitch */
    AUDIO_FRAMES = 2,    /* that the sound buffer holds */
    AUDIO_RATE = 48000,
    MIX_US = 60,
};

static struct {
    uint64_t frames, total_ns, last_end_ns;
    uint64_t longest_ns[MAX_STUTTERS];
} measured;

static unsigned slot_of(uint64_t frame)
{
    return (unsigned)(frame % MAX(scenario.in_flight, 1));
}

static uint64_t varied_ns(uint64_t mean_ns, enum stream stream, uint64_t frame)
{
    double change = (2 * scenario_random(stream, frame) - 1) * (double)scenario.jitter / 100;
    return (uint64_t)((double)mean_ns * (1 + change));
}

static struct frame_costs costs_of(uint64_t frame)
{
    uint64_t driver_ns = varied_ns(scenario.driver_ns, STREAM_DRIVER, frame) +
                         stutter_more_ns(THREAD_RECORDER, frame);
    return (struct frame_costs){varied_ns(scenario.gpu_ns, STREAM_GPU, frame) +
                                    stutter_more_ns(THREAD_GPU, frame),
                                MAX(driver_ns / scenario.draw_ns, scenario.passes)};
}

static void record_draws(uint64_t frame)
{
    ENTER_FUNCTION();
    renderer_record(slot_of(frame), costs_of(frame));
}

/* Draws may be too cheap ever to be sampled, so a function around them could look new as well. */
ALWAYS_INLINE void draw_frame(uint64_t frame)
{
    const struct stutter *stutter = stutter_at(THREAD_RECORDER, frame);
    if (stutter && stutter->site != SITE_NONE)
        routine_of(stutter)(stutter->ns);
    record_draws(frame);
}

/* A device takes sound in chunks of 128 or 256 samples, whatever the frame rate. */
static uint64_t audio_chunk_ns(void)
{
    return (scenario.period_ns < 16 * NS_PER_MS ? 128 : 256) * NS_PER_S / AUDIO_RATE;
}

static void run_mixer(void)
{
    uint64_t played_ns = 0;
    for (uint64_t due_ns = machine_now_ns();; due_ns += audio_chunk_ns()) {
        machine_wait_until(due_ns, WAIT_FOR_DEVICE);
        machine_work(MIX_US * NS_PER_US);
        played_ns += audio_chunk_ns();
        if (played_ns < scenario.period_ns)
            continue;
        played_ns -= scenario.period_ns;
        if (machine_count(SEMAPHORE_AUDIO_ROOM) < AUDIO_FRAMES)
            machine_post(SEMAPHORE_AUDIO_ROOM);
    }
}

static void pace(void)
{
    static uint64_t due_ns;
    if (scenario.pacing == PACING_AUDIO_THREAD) {
        machine_take(SEMAPHORE_AUDIO_ROOM);
        return;
    }
    uint64_t now_ns = machine_now_ns();
    due_ns = MAX(due_ns + scenario.period_ns, now_ns);
    if (due_ns == now_ns)
        return;
    if (scenario.pacing == PACING_SLEEP)
        machine_wait_until(due_ns, WAIT_FOR_CLOCK);
    else if (scenario.pacing == PACING_SPIN)
        machine_spin_until(due_ns);
    else if (scenario.pacing == PACING_AUDIO_DEVICE)
        machine_wait_until(due_ns - due_ns % audio_chunk_ns() + audio_chunk_ns(), WAIT_FOR_DEVICE);
}

/* An event brings one frame or two. */
static void wait_for_input(uint64_t frame)
{
    if (frame % 2 && scenario_random(STREAM_INPUT, frame) < 0.5)
        return;
    double gap_ms = 110 + 250 * scenario_random(STREAM_GAP, frame);
    machine_wait_until(machine_now_ns() + (uint64_t)(gap_ms * NS_PER_MS), WAIT_FOR_DEVICE);
}

static void run_bystander(void)
{
    for (uint64_t job = 0;; job++) {
        uint64_t ns = (uint64_t)((5 + 40 * scenario_random(STREAM_BYSTANDER, job)) * NS_PER_MS);
        machine_work(ns * scenario.bystander / 100);
        if (scenario.bystander < 100)
            machine_wait_until(machine_now_ns() + ns * (100 - scenario.bystander) / 100,
                               WAIT_FOR_FILE);
    }
}

static void run_guest(void)
{
    for (uint64_t frame = 0; frame < scenario.frames; frame++) {
        machine_take(SEMAPHORE_GUEST_MAY_RUN);
        pace();
        simulate(THREAD_GUEST, frame, varied_ns(scenario.guest_ns, STREAM_GUEST, frame));
        machine_post(SEMAPHORE_GUEST_DONE);
    }
}

static void run_worker(void)
{
    for (uint64_t frame = 0; frame < scenario.frames; frame++) {
        machine_take(SEMAPHORE_JOB);
        simulate(THREAD_WORKER, frame, varied_ns(scenario.worker_ns, STREAM_PROGRAM, frame));
        machine_post(SEMAPHORE_JOB_DONE);
    }
}

static void measure(uint64_t frame, uint64_t ns)
{
    bool is_ordinary = frame >= (scenario.on_change ? 1 : SETTLING_FRAMES);
    for (unsigned i = 0; i < scenario.stutter_count; i++) {
        uint64_t planted = scenario.stutters[i].frame;
        if (frame + RENDERER_MAX_SLOTS >= planted && frame <= planted + SETTLING_FRAMES)
            is_ordinary = false;
        if (frame + RENDERER_MAX_SLOTS >= planted && frame <= planted + RENDERER_MAX_SLOTS)
            measured.longest_ns[i] = MAX(measured.longest_ns[i], ns);
    }
    if (is_ordinary) {
        measured.frames++;
        measured.total_ns += ns;
    }
}

static void show(uint64_t frame)
{
    renderer_show(slot_of(frame));
    uint64_t now_ns = machine_now_ns();
    measure(frame, now_ns - measured.last_end_ns);
    measured.last_end_ns = now_ns;
}

/* A GL context serves one thread, so there the game only prepares what this thread draws. */
static bool game_thread_records(void)
{
    return !scenario.split || scenario.api == API_VULKAN;
}

static void run_submitter(void)
{
    if (!game_thread_records())
        renderer_open();
    for (uint64_t frame = 0; frame < scenario.frames; frame++) {
        machine_take(SEMAPHORE_RECORDED);
        if (!game_thread_records())
            draw_frame(frame);
        show(frame);
        machine_post(SEMAPHORE_SLOT_FREE);
    }
    renderer_close();
    machine_post(SEMAPHORE_FINISHED);
}

static void play_frame(uint64_t frame)
{
    unsigned slot = slot_of(frame);
    if (scenario.on_change && frame > 0)
        wait_for_input(frame);
    if (scenario.guest_lead)
        machine_take(SEMAPHORE_GUEST_DONE);
    else
        pace();
    if (scenario.split)
        machine_take(SEMAPHORE_SLOT_FREE);
    if (game_thread_records())
        renderer_wait(slot);

    simulate(THREAD_GAME, frame,
             varied_ns(scenario.program_ns - scenario.worker_ns, STREAM_PROGRAM, frame));
    if (scenario.worker_ns) {
        machine_post(SEMAPHORE_JOB);
        machine_take(SEMAPHORE_JOB_DONE);
    }
    if (game_thread_records())
        draw_frame(frame);

    if (scenario.split)
        machine_post(SEMAPHORE_RECORDED);
    else
        show(frame);
    machine_post(SEMAPHORE_GUEST_MAY_RUN);
}

void game_play(void)
{
    if (game_thread_records())
        renderer_open();
    for (uint64_t i = 0; i < scenario.guest_lead; i++)
        machine_post(SEMAPHORE_GUEST_MAY_RUN);
    for (uint64_t i = 0; i < scenario.in_flight; i++)
        machine_post(SEMAPHORE_SLOT_FREE);

    if (scenario.split)
        machine_start_thread("submit", run_submitter, PRIORITY_NORMAL);
    if (scenario.bystander)
        machine_start_thread("database", run_bystander, PRIORITY_BACKGROUND);
    if (scenario.pacing == PACING_AUDIO_THREAD)
        machine_start_thread("mixer", run_mixer, PRIORITY_NORMAL);
    if (scenario.guest_lead)
        machine_start_thread("guest", run_guest, PRIORITY_NORMAL);
    if (scenario.worker_ns)
        machine_start_thread("worker", run_worker, PRIORITY_NORMAL);
    if (scenario.has_call_tree)
        machine_start_thread("saver", run_saver, PRIORITY_NORMAL);

    for (uint64_t frame = 0; frame < scenario.frames; frame++)
        play_frame(frame);
    if (scenario.split)
        machine_take(SEMAPHORE_FINISHED);
    else
        renderer_close();
}

void game_print_measurements(void)
{
    printf("= frame_ms %f\n", (double)measured.total_ns / (double)measured.frames / NS_PER_MS);
    for (unsigned i = 0; i < scenario.stutter_count; i++)
        printf("= longest_%" PRIu64 "_ms %f\n", scenario.stutters[i].frame,
               (double)measured.longest_ns[i] / NS_PER_MS);
}

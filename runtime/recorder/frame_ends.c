#include "runtime/recorder/frame_ends.h"

#include "common/os/process.h"
#include "runtime/calls/thread_list.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/calls/thread_work.h"
#include "runtime/live/live_stats.h"
#include "runtime/process/clock.h"
#include "runtime/process/frame_counter.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/tier.h"
#include "runtime/recorder/frames.h"
#include "runtime/zones/zone_timer.h"

/* A program that has not swapped for this long has turned to its front buffer. */
#define WITHOUT_PRESENTS_NS NS_PER_S
/* With the program's own work for it. It only weighs surfaces against each other. */
#define USUAL_DRAW_NS (20 * NS_PER_US)

enum event {
    EVENT_PRESENT,
    EVENT_FRONT_FLUSH,
    EVENT_HAND_OVER,
};

/* Written under the threads' lock. */
static struct frame_boundary windows, sources;
static _Atomic uint64_t presented_ns;
static uint64_t frames_without_present;

bool frame_ends_are_at(int how)
{
    return process_settings()->frame_end == how;
}

static bool presents_end_frames(void)
{
    return frame_ends_are_at(FRAME_END_AUTO) || frame_ends_are_at(FRAME_END_PRESENT);
}

/*
 * Draws that are not seen are guessed from the thread's running time outside waits. Vulkan's need a
 * pass. GL's need no other call, but what precedes a turn to another surface may be for that one.
 */
static uint64_t take_unseen_draws(struct thread *thread, bool turns_away)
{
    if (tier_wraps(STAGE_DRAW))
        return 0;
    uint64_t working_ns =
        subtract_or_zero(os_current_thread_running_ns(),
                         atomic_load_explicit(&thread->waiting_running_ns, memory_order_relaxed));
    uint64_t ns = take_delta(&thread->credited_working_ns, working_ns, UINT64_MAX);
    bool has_rendered =
        take_delta(&thread->credited_renders, thread_work_renders(thread), UINT64_MAX) > 0;
    return has_rendered || !(turns_away || thread_work_was_submitted()) ? ns / USUAL_DRAW_NS : 0;
}

static void credit_work_locked(struct frame_boundary *boundary, uint64_t surface, bool turns_away)
{
    struct thread *thread = thread_current;
    if (!thread || surface == SURFACE_OF_MARKS)
        return;
    struct frame_work_record work = thread_work_take(&thread->credited, thread_work_total(thread));
    frame_boundary_add_work(boundary, surface, work.draws + take_unseen_draws(thread, turns_away),
                            work.upload_bytes);
}

static void record_surface_locked(struct surface *surface)
{
    struct surface_record record = {
        .id = surface->id,
        .width = surface->width ? surface->width : NOT_MEASURED,
        .height = surface->width ? surface->height : NOT_MEASURED,
        .presents = surface->presents - surface->recorded_presents,
        .frames = presents_end_frames() ? surface->frames - surface->recorded_frames : 0,
    };
    if (record.presents && surface->key != SURFACE_OF_MARKS &&
        record_queue_send(RECORD_SURFACE, surface_record_code, &record)) {
        surface->recorded_presents = surface->presents;
        surface->recorded_frames = surface->frames;
    }
}

static void record_display_locked(const struct surface_present *present)
{
    struct surface *surface = frame_boundary_find(&windows, present->surface);
    if (!surface)
        return;
    const struct surface_display *now = &present->display, *before = &surface->recorded_display;
    if (now->mode == before->mode && now->interval == before->interval &&
        now->refresh_ns == before->refresh_ns)
        return;
    struct display_record record = {
        .surface = surface->id,
        .mode = now->mode,
        .interval = now->interval,
        .refresh_ns = now->refresh_ns ? now->refresh_ns : NOT_MEASURED,
    };
    if (record_queue_send(RECORD_DISPLAY, display_record_code, &record))
        surface->recorded_display = *now;
}

void frame_ends_draw_to(uint64_t surface)
{
    struct thread *thread = thread_current;
    if (!thread || !surface || thread->surface == surface)
        return;
    if (thread->surface && recording_is_running() && presents_end_frames()) {
        threads_lock();
        credit_work_locked(&windows, thread->surface, true);
        threads_unlock();
    }
    thread->surface = surface;
}

/* Returns whether the event ends a frame. */
static bool take_event_locked(enum event event, const struct surface_present *presents,
                              size_t count)
{
    struct thread *thread = thread_current;
    uint32_t thread_id = thread ? thread->id : 0;
    uint64_t now_ns = clock_now_ns();
    if (event == EVENT_HAND_OVER) {
        credit_work_locked(&sources, presents->surface, false);
        return frame_boundary_present(&sources, presents, count, thread_id, now_ns);
    }

    bool has_presented = atomic_load_explicit(&presented_ns, memory_order_relaxed);
    if (event == EVENT_FRONT_FLUSH && has_presented &&
        (!windows.main || windows.main->key != presents->surface))
        return false;
    if (event == EVENT_PRESENT) {
        /* The first present takes over from any front buffer. */
        if (!has_presented)
            windows.main = windows.replaced = NULL;
        atomic_store_explicit(&presented_ns, MAX(now_ns, 1), memory_order_relaxed);
    }
    if (thread && presents->surface != SURFACE_OF_MARKS && presents_end_frames()) {
        credit_work_locked(&windows, thread->surface ? thread->surface : presents->surface, false);
        thread->surface = 0;
    }
    bool ends_frame = frame_boundary_present(&windows, presents, count, thread_id, now_ns);
    for (size_t i = 0; i < count; i++)
        record_display_locked(&presents[i]);
    if (!ends_frame || !presents_end_frames())
        return false;
    const struct surface_display *display = &windows.main->recorded_display;
    live_stats_set_refresh(
        display->mode == PRESENT_MODE_FIFO ? display->refresh_ns * MAX(display->interval, 1) : 0);
    /* Its place in the capture tells which frame is the surface's first. */
    if (windows.main->frames == 1)
        record_surface_locked(windows.main);
    return true;
}

static void note_how_frames_end(void)
{
    if (frame_ends_are_at(FRAME_END_AUTO))
        log_note("Frames end at flushes of the front buffer while the program does not swap. If it "
                 "flushes several times for one picture, each counts as a frame.");
    else if (frame_ends_are_at(FRAME_END_FLUSH))
        log_note("Frames end at flushes (--frame-end flush), not at presents.");
    else
        log_note("Frames end at submits (--frame-end submit), not at presents.");
}

static uint64_t take_event(enum event event, const struct surface_present *presents, size_t count)
{
    if (!recording_is_running() || count == 0)
        return NO_FRAME;
    os_error_state saved_error = os_save_error();
    zone_timer_pause();
    threads_lock();
    bool ends_frame = take_event_locked(event, presents, count);
    uint64_t frame = ends_frame ? frame_counter_current() : NO_FRAME;
    if (ends_frame)
        frames_end_locked();
    /* Frame 0 is start-up, whatever ends it. */
    bool needs_note = ends_frame && event != EVENT_PRESENT && ++frames_without_present == 2;
    threads_unlock();
    if (needs_note)
        note_how_frames_end();
    zone_timer_resume();
    os_restore_error(saved_error);
    return frame;
}

uint64_t frame_ends_present(const struct surface_present *presents, size_t count)
{
    return take_event(EVENT_PRESENT, presents, count);
}

bool frame_ends_take_front_flushes(void)
{
    uint64_t last_ns = atomic_load_explicit(&presented_ns, memory_order_relaxed);
    return frame_ends_are_at(FRAME_END_AUTO) && recording_is_running() &&
           (!last_ns || clock_now_ns() >= last_ns + WITHOUT_PRESENTS_NS);
}

void frame_ends_front_flush(struct surface_present present)
{
    take_event(EVENT_FRONT_FLUSH, &present, 1);
}

void frame_ends_hand_over(uint64_t source)
{
    take_event(EVENT_HAND_OVER, &(struct surface_present){source}, 1);
}

void frame_ends_close_surface(uint64_t surface)
{
    if (!recording_is_running())
        return;
    if (thread_current && thread_current->surface == surface)
        thread_current->surface = 0;
    threads_lock();
    frame_boundary_close(&windows, surface, clock_now_ns());
    frame_boundary_close(&sources, surface, clock_now_ns());
    threads_unlock();
}

void frame_ends_record_surfaces(void)
{
    threads_lock();
    for (size_t i = 0; i < FRAME_BOUNDARY_SURFACES; i++)
        record_surface_locked(&windows.surfaces[i]);
    threads_unlock();
}

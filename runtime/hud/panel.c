#include "runtime/hud/panel.h"

#include "common/os/lock.h"
#include "common/os/thread.h"
#include "runtime/calls/own_time.h"
#include "runtime/hud/layout.h"
#include "runtime/live/live_stats.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/self_stats.h"

/* Often enough for the graph to move, and seldom enough for the numbers to be read. */
#define REFRESH_NS (200 * NS_PER_MS)

static os_mutex lock = OS_MUTEX_INIT;
static struct picture picture;
static uint64_t revision, due_ns;

bool panel_is_on(void)
{
    return process_settings()->hud && recording_is_running();
}

bool panel_place(struct placement *placement, int width, int height, struct orientation orientation)
{
    const struct settings *settings = process_settings();
    bool fits = placement_find(placement, width, height, orientation, settings->hud_corner,
                               settings->hud_scale);
    _Static_assert(PICTURE_WIDTH == 200 && PICTURE_HEIGHT == 142, "the message names the size");
    if (!fits)
        panel_step_aside("it is smaller than 200x142 pixels");
    return fits;
}

static void draw_locked(void)
{
    static struct recent recent;
    static struct figures figures;
    live_stats_copy_recent(&recent);
    figures_compute(&figures, &recent, (uint64_t)(process_settings()->stall_ms * NS_PER_MS));
    layout_draw(&picture, &figures);
    revision++;
}

uint64_t panel_refresh(void)
{
    uint64_t now_ns = clock_now_ns();
    os_mutex_lock(&lock);
    if (now_ns >= due_ns) {
        draw_locked();
        due_ns = now_ns + REFRESH_NS;
    }
    uint64_t latest = revision;
    os_mutex_unlock(&lock);
    return latest;
}

void panel_paint(const struct placement *placement, const struct palette *palette, void *pixels)
{
    os_mutex_lock(&lock);
    placement_paint(placement, &picture, palette, pixels);
    os_mutex_unlock(&lock);
}

void panel_step_aside(const char *reason)
{
    log_problem("A window gets no panel: %s. Profiling goes on.", reason);
}

struct panel_work panel_work_begin(void)
{
    return (struct panel_work){.saved_error = os_save_error(),
                               .start_running_ns = os_current_thread_running_ns()};
}

void panel_work_end(struct panel_work work)
{
    uint64_t ns = subtract_or_zero(os_current_thread_running_ns(), work.start_running_ns);
    self_stats_add_cost(COST_HUD_CPU, ns);
    own_time_exclude(ns);
    os_restore_error(work.saved_error);
}

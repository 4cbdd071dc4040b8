#include "runtime/hud/panel.h"

#include <errno.h>

#include "runtime/calls/own_time.h"
#include "runtime/hud/layout.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"
#include "runtime/process/self_stats.h"
#include "runtime/recorder/recorder.h"

/* Often enough for the graph to move, and seldom enough for the numbers to be read. */
#define REFRESH_NS (200 * NS_PER_MS)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct picture picture;
static uint64_t edition, due_ns;

bool panel_is_on(void)
{
    return recorder_settings()->hud && recorder_is_running();
}

bool panel_place(struct placement *placement, int width, int height, struct orientation orientation)
{
    const struct settings *settings = recorder_settings();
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
    recent_frames_copy(&recent);
    figures_compute(&figures, &recent, (uint64_t)(recorder_settings()->stall_ms * NS_PER_MS));
    layout_draw(&picture, &figures);
    edition++;
}

uint64_t panel_refresh(void)
{
    uint64_t now_ns = clock_now_ns();
    pthread_mutex_lock(&lock);
    if (now_ns >= due_ns) {
        draw_locked();
        due_ns = now_ns + REFRESH_NS;
    }
    uint64_t latest = edition;
    pthread_mutex_unlock(&lock);
    return latest;
}

void panel_paint(const struct placement *placement, const struct palette *palette, void *pixels)
{
    pthread_mutex_lock(&lock);
    placement_paint(placement, &picture, palette, pixels);
    pthread_mutex_unlock(&lock);
}

void panel_step_aside(const char *reason)
{
    log_problem("A window gets no panel: %s. Profiling goes on.", reason);
}

struct panel_work panel_work_begin(void)
{
    return (struct panel_work){.saved_errno = errno, .start_running_ns = clock_thread_running_ns()};
}

void panel_work_end(struct panel_work work)
{
    uint64_t ns = subtract_or_zero(clock_thread_running_ns(), work.start_running_ns);
    tally_cost(COST_HUD_CPU, ns);
    own_time_exclude(ns);
    errno = work.saved_errno;
}

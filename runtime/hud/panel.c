#include "runtime/hud/panel.h"

#include <stdatomic.h>

#include "common/os/lock.h"
#include "common/os/thread.h"
#include "common/util/text.h"
#include "runtime/calls/own_time.h"
#include "runtime/hud/layout.h"
#include "runtime/live/live_stats.h"
#include "runtime/process/clock.h"
#include "runtime/process/controls.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/self_stats.h"
#include "runtime/process/tier.h"

/* Often enough for the graph to move, and seldom enough for the numbers to be read. */
#define REFRESH_NS (200 * NS_PER_MS)
#define CONFIRMATION_NS (2 * NS_PER_S)

static _Atomic uint64_t shown_until_ns; /* 0 until it has been shown briefly */
static os_mutex lock = OS_MUTEX_INIT;
static struct picture picture;
static uint64_t revision, due_ns;

bool panel_is_on(void)
{
    const struct settings *settings = process_settings();
    uint64_t until_ns = atomic_load_explicit(&shown_until_ns, memory_order_relaxed);
    bool starts_shown = settings->hud && !settings->hud_hidden;
    return recording_is_running() &&
           (starts_shown != controls_hud_is_toggled() || (until_ns && clock_now_ns() < until_ns));
}

bool panel_is_asked_for(void)
{
    return process_settings()->hud || process_settings()->hud_hidden || controls_hud_is_toggled();
}

void panel_show_briefly(void)
{
    atomic_store(&shown_until_ns, clock_now_ns() + CONFIRMATION_NS);
}

void panel_end_brief_showing(void)
{
    atomic_store(&shown_until_ns, 0);
}

static bool is_compact(void)
{
    return process_settings()->hud_layout == HUD_COMPACT;
}

static int shown_height(void)
{
    return is_compact() ? PICTURE_COMPACT_HEIGHT : PICTURE_HEIGHT;
}

double panel_opacity(void)
{
    return process_settings()->hud_opacity / 100;
}

bool panel_place(struct placement *placement, int width, int height, struct orientation orientation)
{
    const struct settings *settings = process_settings();
    struct panel_shape shape = {shown_height(), settings->hud_corner, settings->hud_scale};
    if (placement_find(placement, width, height, orientation, shape))
        return true;
    char reason[64];
    text_print(reason, sizeof reason, "it is smaller than %dx%d pixels", PICTURE_WIDTH,
               shape.height);
    panel_step_aside(reason);
    return false;
}

static void draw_locked(uint64_t now_ns)
{
    static struct recent recent;
    static struct figures figures;
    live_stats_copy_recent(&recent);
    figures_compute(&figures, &recent, (uint64_t)(process_settings()->stall_ms * NS_PER_MS),
                    tier_wraps(STAGE_DRAW));

    struct confirmation confirmation;
    const char *notice = controls_is_paused() ? "paused" : NULL;
    if (controls_confirmation(&confirmation) && now_ns < confirmation.time_ns + CONFIRMATION_NS)
        notice = confirmation.text;
    if (is_compact())
        layout_draw_compact(&picture, &figures, notice);
    else
        layout_draw(&picture, &figures, notice);
    if (panel_opacity() < 1)
        picture_outline(&picture, shown_height());
    revision++;
}

uint64_t panel_refresh(void)
{
    uint64_t now_ns = clock_now_ns();
    os_mutex_lock(&lock);
    if (now_ns >= due_ns) {
        draw_locked(now_ns);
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

void panel_stay_opaque(const char *reason)
{
    log_problem("A window's panel is not see-through: %s.", reason);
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

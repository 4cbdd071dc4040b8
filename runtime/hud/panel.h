/* The process's one panel, as the layer and the shim use it. Any thread. */
#pragma once

#include "common/os/process.h"
#include "runtime/hud/placement.h"

/* Whether it is to be drawn now, which is only while there is a recording to show. */
bool panel_is_on(void);

/* Whether the user has asked for it, now or for later, so that preparing it may cost something. */
bool panel_is_asked_for(void);

/* Shows a hidden panel for as long as it shows a confirmation. */
void panel_show_briefly(void);
void panel_end_brief_showing(void);

/* Of its background, from 0 to 1. */
double panel_opacity(void);

/* By the settings. If the surface is too small, steps aside and returns false. */
bool panel_place(struct placement *placement, int width, int height,
                 struct orientation orientation);

/* Draws the panel anew if that is due, and returns the number of its revision, which is never 0. */
uint64_t panel_refresh(void);

/* As placement_paint, with the latest revision. */
void panel_paint(const struct placement *placement, const struct palette *palette, void *pixels);

/* Tells the user why a surface has no panel, or an opaque one: once for each reason. */
void panel_step_aside(const char *reason);
void panel_stay_opaque(const char *reason);

/* The CPU time between these two is drawprof's cost, and not the program's. They keep errno. */
struct panel_work {
    uint64_t start_running_ns;
    os_error_state saved_error;
};

struct panel_work panel_work_begin(void);
void panel_work_end(struct panel_work work);

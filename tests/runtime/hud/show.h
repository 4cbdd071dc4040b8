/* What the panel's test programs share: options, the loop of frames, and snapshots. */
#pragma once

#include <X11/Xlib.h>

/* The command line is NAME=NUMBER... */
void options_read(char **words);
int option(const char *name, int fallback);

/*
 * Calls `frame` as often as the option `frames` says, after a pause of `pause_ms` each, or of
 * `hitch_ms` before frame `hitch`. Prints when each frame ended, and the thread's mean CPU time in
 * those after the first `warm_up`.
 */
void show_frames(void (*frame)(int index));

/* Writes NAME.pixels: width, height and then the pixels, all as 32-bit words. */
void show_save(const char *name, int width, int height, const void *pixels);

/* Saves what the server shows, unless the option `snapshot` is 0. */
void show_snapshot(Display *display, Window window, const char *name);

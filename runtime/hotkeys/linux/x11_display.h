/* Finding the local X server that DISPLAY names, and the user's secret for it. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define X11_COOKIE_NAME "MIT-MAGIC-COOKIE-1"

enum {
    X11_COOKIE_SIZE = 16
};

struct x11_display {
    char number[12];
    char authority_file[PATH_MAX];
};

/* From the environment. Returns NULL, or else why there is none. */
const char *x11_display_find(struct x11_display *display);

/* Whether one of the calling thread's descriptors is a connection to a local X server. */
bool x11_is_connected(void);

/* Returns a connected socket, or -1. It does not wait. */
int x11_display_connect(const struct x11_display *display);

bool x11_display_read_cookie(const struct x11_display *display, uint8_t cookie[X11_COOKIE_SIZE]);

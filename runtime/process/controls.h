/*
 * What the user can do to a running recording, by a hotkey or `drawprof control`. For any of
 * drawprof's threads; those that only read are also for hooks.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    CONFIRMATION_SIZE = 64
};

struct confirmation {
    char text[CONFIRMATION_SIZE]; /* may hold any bytes of the user's */
    uint64_t time_ns;             /* on clock_now_ns */
};

/* An empty text gets the mark's number. */
void controls_mark(const char *text);

/* The capture follows at the end of the slice. */
void controls_set_paused(bool paused);
bool controls_is_paused(void);

void controls_toggle_hud(void);

/* Whether the panel is the opposite of what the settings say. */
bool controls_hud_is_toggled(void);

/* Tells the user, on the panel, that something was done. The functions above do so themselves. */
void controls_confirm(const char *text);

/* The latest. False if there is none; it takes a short lock only if there is. */
bool controls_confirmation(struct confirmation *confirmation);

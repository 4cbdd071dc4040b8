/* The emulated game: an island of blocks under a moving sky. */
#pragma once

#include "demo/display_list.h"

/*
 * Replaces the list's commands by those of a frame. Now and then a frame brings a large texture or
 * a combiner mode that nobody has seen, and either makes the emulator stutter.
 */
void guest_run_frame(struct display_list *list, uint32_t frame);

/*
 * Plays the scenario. Frames pass from `guest`, if there is one, through `game` to `submit`, if
 * there is one. The first of these does the pacing.
 */
#pragma once

/* Call it on a thread named "game". */
void game_play(void);

/* Prints "= frame_ms NUMBER", the mean of the ordinary frames, and for each stutter
 * "= longest_FRAME_ms NUMBER", the longest of the frames that it may have held up. */
void game_print_measurements(void);

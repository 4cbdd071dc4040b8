/*
 * Plays the scenario. Frames pass from `guest`, if there is one, through `game` to `submit`, if
 * there is one. The first of these does the pacing.
 */
#pragma once

/* Call it on a thread named "game". */
void game_play(void);

/* Prints "= frame_ms NUMBER", the mean of the ordinary frames. */
void game_print_measurements(void);

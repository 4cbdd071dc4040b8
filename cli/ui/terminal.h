/* What the system says about the user's terminal. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Before anything is printed. */
void terminal_init(void);

/* Whether `stream` is a terminal, and not a file or a pipe. */
bool terminal_is_interactive(FILE *stream);

bool terminal_is_utf8(void);

/* The columns of standard output, or 0 if it has none. */
int terminal_width(void);

/* Makes the terminal the standard input, once a pipe there has been read. False if there is none.
 */
bool terminal_take_keyboard(void);

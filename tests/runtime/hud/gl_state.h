/* The current context's state: making it awkward for an overlay, and telling whether it changed. */
#pragma once

#include <stdbool.h>

/* Sets what would hide or distort a panel, and binds objects of every kind that it uses. */
void state_disturb(bool es, bool may_choose_names);

/* Undoes as much of that as a clear of the window needs. */
void state_allow_clear(void);

/* Calls `swap`, and ends the program if any value or any object name is different afterwards. */
void state_check_across(void (*swap)(void));

/* Lets the function of os_at_exit run before Windows kills the process's other threads. */
#pragma once

#include <stdbool.h>

/* Needs the loader's lock. */
void exit_watch(void);

/* True from before that function runs. The process will then end all of its threads. */
bool exit_has_begun(void);

/*
 * For the one thread that suspends others. Killed in between, it would leave the exiting thread
 * suspended for ever. False while a call that may end the process is under way.
 */
bool exit_hold(void);
void exit_release(void);

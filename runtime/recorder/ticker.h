/* The thread that reads counters and drains rings. It writes no file, so nothing holds it up. */
#pragma once

#include <stdbool.h>

#include "common/capture/stage.h"

/*
 * Has the ticker call `poll` ten times a second, and a last time at exit. It must not block or
 * call a driver. One for each API.
 */
void ticker_set_poller(enum api api, void (*poll)(bool last));

/* Before the next three. */
void ticker_init(void);

/* The thread's body. It returns after a last slice, once it is asked to stop. */
void ticker_run(void);

/* Any thread: has it do a round at once. */
void ticker_wake(void);

/* Any thread, also in a signal handler. */
void ticker_ask_to_stop(void);

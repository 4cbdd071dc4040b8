/*
 * A light zone only publishes its command. Its time comes from looking at each thread about a
 * thousand times a second. Ticker only.
 */
#pragma once

#include "runtime/calls/thread.h"

/* Charges the time since the last look to the open call. Returns whether to keep looking. */
bool light_zones_look(struct thread *thread);

/* For ZONES=auto: makes a thread light while exact timing would take over 1% of its time. */
void light_zones_review(struct thread *thread, uint64_t now_ns);

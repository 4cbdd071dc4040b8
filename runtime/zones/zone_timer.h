/*
 * Times the zones of drawprof.h on the calling thread. After a thread's first zone, these take no
 * lock, allocate nothing and make no system call. None changes errno.
 */
#pragma once

#include <stdint.h>

struct thread;

/* Returns what user_zone_end takes, or 0 if nothing is being recorded. */
uint64_t user_zone_begin(const char *name);

/* Also ends the zones that are still open inside it. A token of no open zone only gets a warning.
 */
void user_zone_end(uint64_t token);

/* Ends a frame, as a present does. Takes locks. */
void user_zones_mark_frame(void);

/* The time between these two is drawprof's own, and is kept out of the open zone's self time. */
void user_zones_pause(void);
void user_zones_resume(void);

/* For the thread itself, as it ends. */
void user_zones_end_all(struct thread *thread);

/*
 * Times the zones of drawprof.h on the calling thread. After a thread's first zone, these take no
 * lock, allocate nothing and make no system call. None changes errno.
 */
#pragma once

#include <stdint.h>

struct thread;

/* Returns what zone_timer_end takes, or 0 if nothing is being recorded. */
uint64_t zone_timer_begin(const char *name);

/* Also ends the zones that are still open inside it. A token of no open zone only gets a warning.
 */
void zone_timer_end(uint64_t token);

/* The calling thread, with the recording started. NULL if there is none. May change errno. */
struct thread *zone_timer_attach(void);

/* The time between these two is drawprof's own, and is kept out of the open zone's self time. */
void zone_timer_pause(void);
void zone_timer_resume(void);

/* For the thread itself, as it ends. */
void zone_timer_end_all(struct thread *thread);

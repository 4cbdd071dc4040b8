/* What the game asks of the system. simulated/ and real/ each provide it. */
#pragma once

#include <stdint.h>

enum semaphore {
    SEMAPHORE_GUEST_MAY_RUN,
    SEMAPHORE_GUEST_DONE,
    SEMAPHORE_RECORDED,
    SEMAPHORE_SLOT_FREE,
    SEMAPHORE_AUDIO_ROOM,
    SEMAPHORE_FINISHED,
    SEMAPHORE_DRIVER_WORK, /* these two are the simulated driver's */
    SEMAPHORE_DRIVER_DONE,
    SEMAPHORE_COUNT,
};

enum wait_for {
    WAIT_FOR_CLOCK,  /* clock_nanosleep */
    WAIT_FOR_DEVICE, /* poll: a sound card or input */
    WAIT_FOR_FILE,   /* read */
};

enum priority {
    PRIORITY_NORMAL,
    PRIORITY_BACKGROUND,
};

/* Nobody joins the thread. */
void machine_start_thread(const char *name, void (*function)(void), enum priority priority);

uint64_t machine_now_ns(void);

/* Keeps a core busy for this much of the thread's own time. */
void machine_work(uint64_t ns);

void machine_wait_until(uint64_t time_ns, enum wait_for what);
void machine_spin_until(uint64_t time_ns);

void machine_post(enum semaphore semaphore);
void machine_take(enum semaphore semaphore);
unsigned machine_count(enum semaphore semaphore);

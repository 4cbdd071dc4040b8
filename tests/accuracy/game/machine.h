/* What the game asks of the system. simulated/ and real/ each provide it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum semaphore {
    SEMAPHORE_GUEST_MAY_RUN,
    SEMAPHORE_GUEST_DONE,
    SEMAPHORE_RECORDED,
    SEMAPHORE_SLOT_FREE,
    SEMAPHORE_AUDIO_ROOM,
    SEMAPHORE_FINISHED,
    SEMAPHORE_JOB,
    SEMAPHORE_JOB_DONE,
    SEMAPHORE_SAVE,
    SEMAPHORE_LOCK, /* these three are the simulation's own */
    SEMAPHORE_DRIVER_WORK,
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

/* Puts the function on the simulation's stacks, until it returns. */
#define ENTER_FUNCTION() \
    __attribute__((cleanup(machine_leave), unused)) size_t callers = machine_enter(__func__)
size_t machine_enter(const char *function);
void machine_leave(const size_t *callers);

/* Each keeps a core busy for this much of the thread's own time. */
void machine_work(uint64_t ns);
void machine_hash(uint64_t ns);
void machine_copy(uint64_t ns); /* in memcpy */
void machine_copy_to_new_pages(uint64_t ns);
void machine_touch_new_pages(uint64_t ns);

/* Reads from a pipe, which another process fills after this time. One thread at a time may. */
void machine_read_file(uint64_t ns);

/* The one mutex, for two threads. */
void machine_lock(void);
void machine_unlock(void);

void machine_wait_until(uint64_t time_ns, enum wait_for what);
void machine_spin_until(uint64_t time_ns);

void machine_post(enum semaphore semaphore);
void machine_take(enum semaphore semaphore);
unsigned machine_count(enum semaphore semaphore);

/* The threads of this process. What only reads cannot be cancelled, so hooks may call it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include OS_TYPES_HEADER

os_thread_id os_current_thread(void);
bool os_thread_name(os_thread_id thread, char name[THREAD_NAME_SIZE]);
void os_current_thread_name(char name[THREAD_NAME_SIZE]);

/* Visits every thread. It may allocate, so it is not for hooks. */
void os_list_threads(void (*visit)(void *context, os_thread_id thread), void *context);

/* Time spent on a core. Both are system calls. */
bool os_thread_running_ns(os_thread_id thread, uint64_t *ns);
uint64_t os_current_thread_running_ns(void);

/* Time spent waiting for a core. A wait is added only once it has ended. */
bool os_thread_runnable_ns(os_thread_id thread, uint64_t *ns);

/* Whether it has a core or waits for one. */
bool os_thread_is_ready(os_thread_id thread);

void os_thread_yield(void);
void os_sleep_ms(unsigned ms);

/* Each thread that has set a value other than NULL calls `at_exit` with it, as it ends. */
bool os_exit_hook_create(os_exit_hook *hook, void (*at_exit)(void *value));
bool os_exit_hook_set(os_exit_hook hook, void *value);

struct os_thread {
    const char *name;
    void (*run)(struct os_thread *self);
    os_thread_handle handle;
};

/*
 * Starts a thread that stays out of the program's way: it takes no signal, has the C locale, and
 * inherits neither the core nor the priority of its creator. `thread` must outlive it.
 */
bool os_thread_start(struct os_thread *thread);

/* A thread may name itself, and then need not be joined. */
void os_thread_join(struct os_thread *thread);

/* Lets the program's handler see the memory faults of the calling thread. */
void os_thread_allow_faults(void);

/*
 * Gives the calling thread, and those that it starts, a table of open files with none of the
 * program's. In that one each open would take the lowest free number, which the program may count
 * on, or close and reuse the next moment. Only those threads may ask whether it has worked.
 */
void os_thread_separate_files(void);
bool os_files_are_separate(void);

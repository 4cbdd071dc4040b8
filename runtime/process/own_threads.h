/* The threads that drawprof runs inside the program. */
#pragma once

#include <stdbool.h>

/* `name` is a literal. The thread must end with the recording, which joins it. */
bool own_thread_start(const char *name, void (*run)(void));

/* How many are alive. */
unsigned own_thread_count(void);

/* Whether any has a core or waits for one. */
bool own_threads_are_busy(void);

/* For the one that ends last. */
void own_threads_join(void);

/* Runs the profiled program as a shell would. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    EXIT_NOT_EXECUTABLE = 126,
    EXIT_NOT_FOUND = 127,
};

struct child_end {
    bool started;
    int status; /* to exit with: the program's, 128 + signal, or one of the two above */
    uint64_t unix_ns;
};

/* Sets a variable of this process, and so of the programs that it starts. NULL removes it. */
void child_set_variable(const char *name, const char *value);

/* Returns the milliseconds until it is to be called again, or 0 for never. */
typedef unsigned child_watcher(void *context);

/*
 * Passes signals on until the program has ended. Says so if it did not start or was killed. `argv`
 * is the end of this command's own arguments, or what sandbox_open has made of that.
 */
struct child_end child_run(char **argv, child_watcher *watch, void *context);

enum descendants {
    DESCENDANTS_GONE,
    DESCENDANTS_ALIVE,
    DESCENDANTS_ABANDONED, /* the user has pressed Ctrl-C */
};

/* Afterwards: waits at most this long for what the program has started and left running. */
enum descendants child_wait_for_descendants(unsigned ms);

bool child_has_descendant_younger_than(unsigned seconds);

/* From here on Ctrl-C ends this process again. */
void child_finish(void);

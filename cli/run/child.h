/* Runs the profiled program as a shell would. */
#pragma once

#include <stdbool.h>

struct child_end {
    bool started;
    int status; /* to exit with: the program's, 128 + signal, or 127 or 126 if it did not start */
};

/* Sets a variable of this process, and so of the programs that it starts. */
void child_set_variable(const char *name, const char *value);

/* Passes signals on until the program has ended. Says so if it did not start or was killed. */
struct child_end child_run(char **argv);

/* Runs the profiled program as a shell would. */
#pragma once

#include <stdbool.h>

struct child_end {
    bool started;
    int signal; /* that ended it, or 0 */
    int status; /* to exit with: the program's, 128 + signal, or 127 or 126 if it did not start */
};

/* Passes signals on until the program has ended. */
struct child_end child_run(char **argv);

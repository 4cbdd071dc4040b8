/*
 * trace-signals COMMAND...
 *
 * Prints each signal that a thread of the command receives. The command could not tell by itself:
 * the sampler sends no signal to a program that handles or blocks it.
 */
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/sampler/work.h"

int main(int argc, char **argv)
{
    int attached[2];
    CHECK(argc > 1 && pipe(attached) == 0);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        char byte;
        close(attached[1]);
        CHECK(read(attached[0], &byte, 1) == 0);
        close(attached[0]);
        CHECK(execv(argv[1], argv + 1) == 0);
    }
    CHECK(ptrace(PTRACE_SEIZE, child, NULL, (long)(PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL)) == 0);
    close(attached[1]);

    for (;;) {
        int status;
        pid_t thread = waitpid(-1, &status, __WALL);
        CHECK(thread > 0);
        if (WIFSTOPPED(status)) {
            bool is_ptrace_event = status >> 16 != 0;
            long number = is_ptrace_event ? 0 : WSTOPSIG(status);
            if (number)
                fprintf(stderr, "received signal %ld\n", number);
            ptrace(PTRACE_CONT, thread, NULL, number);
        } else if (thread == child) {
            return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        }
    }
}

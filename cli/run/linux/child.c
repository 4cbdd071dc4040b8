#include "cli/run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/ui/messages.h"
#include "common/util/checked_alloc.h"

enum {
    EXIT_NOT_EXECUTABLE = 126,
    EXIT_NOT_FOUND = 127,
    EXIT_SIGNAL_BASE = 128
};

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

void child_set_variable(const char *name, const char *value)
{
    CHECK_ALLOC(setenv(name, value, 1) == 0);
}

/* Returns the child, or -1 with errno. posix_spawn would not give it our signal settings. */
static pid_t start(char **argv, const sigset_t *mask, const struct sigaction *child_action)
{
    int report[2], cause = 0;
    if (pipe2(report, O_CLOEXEC) != 0)
        return -1;
    pid_t child = fork();
    if (child == 0) {
        sigaction(SIGCHLD, child_action, NULL);
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvp(argv[0], argv);
        cause = errno;
        _exit(write(report[1], &cause, sizeof cause) < 0);
    }
    if (child < 0)
        cause = errno;
    close(report[1]);
    if (TEMP_FAILURE_RETRY(read(report[0], &cause, sizeof cause)) > 0)
        waitpid(child, NULL, 0);
    close(report[0]);
    errno = cause;
    return cause ? -1 : child;
}

static int wait_passing_signals(pid_t child, const sigset_t *awaited)
{
    int status;
    while (waitpid(child, &status, WNOHANG) != child) {
        siginfo_t info;
        int signal = sigwaitinfo(awaited, &info);
        /* The program gets the keys' signals itself, and a second one often means "now". */
        bool from_keyboard = (signal == SIGINT || signal == SIGQUIT) && info.si_code == SI_KERNEL;
        if (signal > 0 && signal != SIGCHLD && !from_keyboard && info.si_pid != child)
            kill(child, signal);
    }
    return status;
}

struct child_end child_run(char **argv)
{
    sigset_t awaited, mask;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        sigaddset(&awaited, passed_signals[i]);
    sigprocmask(SIG_BLOCK, &awaited, &mask);
    /* If our parent ignores SIGCHLD, the program's status would be thrown away. */
    struct sigaction child_action;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &child_action);

    pid_t child = start(argv, &mask, &child_action);
    int cause = errno;
    /* The status is the program's, even if nobody reads what is printed from here on. */
    signal(SIGPIPE, SIG_IGN);
    if (child < 0) {
        tell("cannot run %s: %s", argv[0], cause == ENOENT ? "not found" : strerror(cause));
        return (struct child_end){false, cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE};
    }
    int status = wait_passing_signals(child, &awaited);

    /* A signal that was meant for the program must not cut the report off. */
    while (sigtimedwait(&awaited, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    if (!WIFSIGNALED(status))
        return (struct child_end){true, WEXITSTATUS(status)};
    tell("%s was ended by signal %d (%s)", argv[0], WTERMSIG(status), strsignal(WTERMSIG(status)));
    return (struct child_end){true, EXIT_SIGNAL_BASE + WTERMSIG(status)};
}

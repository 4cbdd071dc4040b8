#include "cli/run/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/run/linux/group_witness.h"
#include "cli/ui/messages.h"
#include "common/util/checked_alloc.h"

enum {
    EXIT_SIGNAL_BASE = 128
};

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
static sigset_t awaited, former_mask;

void child_set_variable(const char *name, const char *value)
{
    CHECK_ALLOC((value ? setenv(name, value, 1) : unsetenv(name)) == 0);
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

/* With an `ms` of 0 it does not wait. */
static int take_signal(const sigset_t *set, siginfo_t *info, unsigned ms)
{
    return sigtimedwait(set, info, &(struct timespec){ms / 1000, ms % 1000 * 1000000L});
}

/* The program gets what is sent to our group itself, and a second signal often means "now". */
static void pass_on(const siginfo_t *info, pid_t child)
{
    if (group_witness_saw(info) && getpgid(child) == getpgrp()) {
        /* Some senders, such as timeout, signal us and then the group. */
        sigset_t same;
        sigemptyset(&same);
        sigaddset(&same, info->si_signo);
        take_signal(&same, NULL, 0);
    } else if (info->si_pid != child) {
        kill(child, info->si_signo);
    }
}

/* Also takes the status of each orphan, which would else stay a zombie. */
static int wait_passing_signals(pid_t child, child_watcher *watch, void *context)
{
    int status;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) != child;) {
        if (ended > 0)
            continue;
        siginfo_t info;
        unsigned ms = watch(context);
        int signal = ms ? take_signal(&awaited, &info, ms) : sigwaitinfo(&awaited, &info);
        if (signal > 0 && signal != SIGCHLD)
            pass_on(&info, child);
    }
    return status;
}

/* A signal that was meant for the program must not cut the report off. */
static void drop_signals(void)
{
    while (take_signal(&awaited, NULL, 0) > 0)
        continue;
}

struct child_end child_run(char **argv, child_watcher *watch, void *context)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        sigaddset(&awaited, passed_signals[i]);
    sigprocmask(SIG_BLOCK, &awaited, &former_mask);
    /* If our parent ignores SIGCHLD, the program's status would be thrown away. */
    struct sigaction child_action;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &child_action);

    pid_t child = start(argv, &former_mask, &child_action);
    int cause = errno;
    /* The status is the program's, even if nobody reads what is printed from here on. */
    signal(SIGPIPE, SIG_IGN);
    if (child < 0) {
        tell("cannot run %s: %s", argv[0], cause == ENOENT ? "not found" : strerror(cause));
        return (struct child_end){false, cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE};
    }
    /* After the program, so that it sees no signal that the program has missed. */
    group_witness_start();
    int status = wait_passing_signals(child, watch, context);
    group_witness_stop();
    drop_signals();
    if (!WIFSIGNALED(status))
        return (struct child_end){true, WEXITSTATUS(status)};
    tell("%s was ended by signal %d (%s)", argv[0], WTERMSIG(status), strsignal(WTERMSIG(status)));
    return (struct child_end){true, EXIT_SIGNAL_BASE + WTERMSIG(status)};
}

enum descendants child_wait_for_descendants(unsigned ms)
{
    int signal = take_signal(&awaited, NULL, ms);
    if (signal > 0 && signal != SIGCHLD)
        return DESCENDANTS_ABANDONED;
    pid_t ended;
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return ended == 0 ? DESCENDANTS_ALIVE : DESCENDANTS_GONE;
}

void child_finish(void)
{
    drop_signals();
    sigprocmask(SIG_SETMASK, &former_mask, NULL);
}

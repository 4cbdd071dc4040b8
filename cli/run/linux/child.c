#include "cli/run/child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/run/linux/group_witness.h"
#include "cli/top/linux/process_tree.h"
#include "cli/ui/messages.h"
#include "common/os/clock.h"
#include "common/os/linux/procfs.h"
#include "common/util/checked_alloc.h"

enum {
    EXIT_SIGNAL_BASE = 128
};

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
static sigset_t awaited, former_mask;
static pid_t program;

void child_set_variable(const char *name, const char *value)
{
    CHECK_ALLOC((value ? setenv(name, value, 1) : unsetenv(name)) == 0);
}

/*
 * Returns the child, or -1 with errno. posix_spawn would not give it our signal settings.
 * The witness comes after the child, so that it sees no signal that the child has missed, and
 * before the program, so that it misses none that the program could handle.
 */
static pid_t start(char **argv, const sigset_t *mask, const struct sigaction *child_action)
{
    int ends[2], cause = 0;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        TEMP_FAILURE_RETRY(recv(ends[1], &cause, sizeof cause, 0));
        sigaction(SIGCHLD, child_action, NULL);
        sigprocmask(SIG_SETMASK, mask, NULL);
        execvp(argv[0], argv);
        cause = errno;
        _exit(write(ends[1], &cause, sizeof cause) < 0);
    }
    if (child < 0)
        cause = errno;
    close(ends[1]);
    group_witness_start();
    shutdown(ends[0], SHUT_WR);
    if (TEMP_FAILURE_RETRY(read(ends[0], &cause, sizeof cause)) > 0)
        waitpid(child, NULL, 0);
    close(ends[0]);
    errno = cause;
    return cause ? -1 : child;
}

/* With an `ms` of 0 it does not wait. */
static int take_signal(const sigset_t *set, siginfo_t *info, unsigned ms)
{
    return sigtimedwait(set, info, &(struct timespec){ms / 1000, ms % 1000 * 1000000L});
}

static sigset_t set_of(int signal)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, signal);
    return set;
}

static bool is_in_programs_group(uint32_t pid, void *unused)
{
    (void)unused;
    return getpgid((pid_t)pid) == program;
}

/*
 * A program that makes a group of its own, as flatpak does, would have led the job's group had the
 * shell started it. So what is meant for the job goes there too. False if there is no such group.
 */
static bool signal_programs_group(int signal)
{
    return process_has_descendant((uint32_t)getpid(), is_in_programs_group, NULL) &&
           kill(-program, signal) == 0;
}

/* Returns after `fg`. */
static void stop_with_program(void)
{
    sigset_t stop = set_of(SIGTSTP);
    signal_programs_group(SIGTSTP);
    raise(SIGTSTP);
    sigprocmask(SIG_UNBLOCK, &stop, NULL);
    sigprocmask(SIG_BLOCK, &stop, NULL);
    signal_programs_group(SIGCONT);
}

/* The program gets what is sent to our group itself, and a second signal often means "now". */
static void pass_on(const siginfo_t *info)
{
    if (!group_witness_saw(info)) {
        if (info->si_pid != program)
            kill(program, info->si_signo);
        return;
    }
    /* Some senders, such as timeout, signal us and then the group. */
    sigset_t same = set_of(info->si_signo);
    take_signal(&same, NULL, 0);
    if (getpgid(program) != getpgrp() && !signal_programs_group(info->si_signo))
        kill(program, info->si_signo);
}

/* Also takes the status of each orphan, which would else stay a zombie. */
static int wait_passing_signals(child_watcher *watch, void *context)
{
    int status;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) != program;) {
        if (ended > 0)
            continue;
        siginfo_t info;
        unsigned ms = watch(context);
        int signal = ms ? take_signal(&awaited, &info, ms) : sigwaitinfo(&awaited, &info);
        if (signal == SIGTSTP)
            stop_with_program();
        else if (signal > 0 && signal != SIGCHLD)
            pass_on(&info);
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
    sigaddset(&awaited, SIGTSTP);
    for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
        sigaddset(&awaited, passed_signals[i]);
    sigprocmask(SIG_BLOCK, &awaited, &former_mask);
    /* If our parent ignores SIGCHLD, the program's status would be thrown away. */
    struct sigaction child_action;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &child_action);

    program = start(argv, &former_mask, &child_action);
    int cause = errno;
    /* The status is the program's, even if what is written from here on cannot be. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (program < 0) {
        group_witness_stop();
        tell("cannot run %s: %s", argv[0], cause == ENOENT ? "not found" : strerror(cause));
        return (struct child_end){false, cause == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE};
    }
    int status = wait_passing_signals(watch, context);
    group_witness_stop();
    drop_signals();
    if (!WIFSIGNALED(status))
        return (struct child_end){true, WEXITSTATUS(status), os_unix_time_ns()};
    tell("%s was ended by signal %d (%s)", argv[0], WTERMSIG(status), strsignal(WTERMSIG(status)));
    return (struct child_end){true, EXIT_SIGNAL_BASE + WTERMSIG(status), os_unix_time_ns()};
}

/* Linux queues a blocked signal even if nohup has set it to be ignored. */
static bool ends_the_wait(int signal)
{
    struct sigaction action;
    if (signal == SIGHUP && sigaction(signal, NULL, &action) == 0)
        return action.sa_handler != SIG_IGN;
    return signal != SIGUSR1 && signal != SIGUSR2;
}

enum descendants child_wait_for_descendants(unsigned ms)
{
    int signal = take_signal(&awaited, NULL, ms);
    if (signal == SIGTSTP) {
        stop_with_program();
    } else if (signal > 0 && signal != SIGCHLD) {
        signal_programs_group(signal);
        if (ends_the_wait(signal))
            return DESCENDANTS_ABANDONED;
    }
    pid_t ended;
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return ended == 0 ? DESCENDANTS_ALIVE : DESCENDANTS_GONE;
}

static bool is_younger(uint32_t pid, void *seconds)
{
    char path[32];
    uint64_t start_ns;
    snprintf(path, sizeof path, "/proc/%u/stat", pid);
    return procfs_read_start_ns(path, &start_ns) &&
           start_ns / NS_PER_S + *(unsigned *)seconds > kernel_clock_ns(CLOCK_BOOTTIME) / NS_PER_S;
}

bool child_has_descendant_younger_than(unsigned seconds)
{
    return process_has_descendant((uint32_t)getpid(), is_younger, &seconds);
}

void child_finish(void)
{
    drop_signals();
    sigprocmask(SIG_SETMASK, &former_mask, NULL);
}

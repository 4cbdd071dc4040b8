#include "cli/run/linux/group_witness.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/os/linux/procfs.h"

enum {
    PATIENCE_MS = 50, /* for a sender that goes through the processes one by one */
    ANSWER_MS = 1000,
};

static pid_t witness;
static int channel = -1;

/* Else `pkill drawprof` would reach both of us, and never the program. */
static void change_name(void)
{
    static char line[65536];
    ssize_t length = procfs_read("/proc/self/cmdline", line, sizeof line);
    if (length > 0)
        strncpy(program_invocation_name, "witness", (size_t)length - 1);
    prctl(PR_SET_NAME, "witness");
}

static _Noreturn void answer_questions(int socket)
{
    change_name();
    siginfo_t asked, got;
    while (recv(socket, &asked, sizeof asked, 0) == sizeof asked) {
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, asked.si_signo);
        struct timespec patience = {0, PATIENCE_MS * NS_PER_MS};
        bool saw = sigtimedwait(&one, &got, &patience) > 0 && got.si_pid == asked.si_pid;
        send(socket, &saw, sizeof saw, MSG_NOSIGNAL);
    }
    _exit(0);
}

void group_witness_start(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    witness = fork();
    if (witness == 0) {
        close(ends[0]);
        answer_questions(ends[1]);
    }
    close(ends[1]);
    channel = ends[0];
}

bool group_witness_saw(const siginfo_t *signal)
{
    bool saw;
    if (send(channel, signal, sizeof *signal, MSG_NOSIGNAL) > 0 &&
        poll(&(struct pollfd){channel, POLLIN}, 1, ANSWER_MS) == 1 &&
        recv(channel, &saw, sizeof saw, 0) == sizeof saw)
        return saw;
    /* A late answer would be taken for that to the next question. */
    group_witness_stop();
    /* The terminal's keys always go to the group. */
    return signal->si_code == SI_KERNEL && signal->si_signo != SIGHUP;
}

void group_witness_stop(void)
{
    /* If it has been reaped, its id may be another process's. */
    if (witness > 0 && waitpid(witness, NULL, WNOHANG) == 0) {
        kill(witness, SIGKILL);
        waitpid(witness, NULL, 0);
    }
    if (channel >= 0)
        close(channel);
    witness = 0;
    channel = -1;
}

/*
 * unprivileged [--deny-perf] [--deny-close-range] [--lock-kb KB] COMMAND...
 *
 * Runs a command without any capability, which is all that sets root apart for perf, locked memory
 * and /proc. The user id stays, so that the command can reach the test's files.
 */
#include <errno.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/sampler/work.h"

static void deny(unsigned system_call)
{
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, system_call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                &(struct sock_fprog){COUNT_OF(filter), filter}) == 0);
}

int main(int argc, char **argv)
{
    /* Where it is allowed. A thread that is often preempted misses the ticks that timers need. */
    setpriority(PRIO_PROCESS, 0, -15);

    struct __user_cap_data_struct none[2] = {0};
    CHECK(syscall(SYS_capset, &(struct __user_cap_header_struct){_LINUX_CAPABILITY_VERSION_3},
                  none) == 0);
    CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);

    int next = 1;
    for (; next + 1 < argc && argv[next][0] == '-'; next++) {
        if (strcmp(argv[next], "--deny-perf") == 0) {
            deny(SYS_perf_event_open);
            continue;
        }
        if (strcmp(argv[next], "--deny-close-range") == 0) {
            deny(SYS_close_range);
            continue;
        }
        CHECK(strcmp(argv[next], "--lock-kb") == 0);
        rlim_t bytes = strtoul(argv[++next], NULL, 10) * 1024;
        CHECK(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){bytes, bytes}) == 0);
    }
    CHECK(next < argc);
    execvp(argv[next], argv + next);
    perror(argv[next]);
    return 127;
}

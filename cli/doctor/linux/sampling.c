/* Which source the sampler gets here, and how to get the better one. */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/doctor/probe_run.h"
#include "common/os/linux/procfs.h"
#include "common/os/thread.h"

enum {
    /* The highest that lets a user sample their own threads. Debian has 3, and Ubuntu 4. */
    PERMISSIVE_PARANOIA = 2,
    /* What most systems give. It holds the rings of about a dozen threads. */
    USUAL_LOCKED_BYTES = 8 << 20
};

static bool say_if_little_may_be_locked(struct doctor *doctor)
{
    struct rlimit locked;
    if (getrlimit(RLIMIT_MEMLOCK, &locked) != 0 || locked.rlim_cur >= USUAL_LOCKED_BYTES)
        return false;
    doctor_say(doctor, FINDING_NOTE,
               "Only %llu kB of memory may be locked, so with many threads some will get "
               "a timer or no samples. Raise `ulimit -l` to %d.",
               (unsigned long long)locked.rlim_cur / 1024, USUAL_LOCKED_BYTES / 1024);
    return true;
}

static void say_why_perf_is_denied(struct doctor *doctor)
{
    char level[32], status[4096];
    bool has_perf = procfs_read("/proc/sys/kernel/perf_event_paranoid", level, sizeof level) > 0;
    bool is_filtered = procfs_read("/proc/self/status", status, sizeof status) > 0 &&
                       strstr(status, "\nSeccomp:\t2");
    long paranoia = has_perf ? strtol(level, NULL, 10) : 0;
    if (doctor->settings.sample_source == SAMPLE_SOURCE_TIMER)
        doctor_say(doctor, FINDING_NOTE, "To try perf, unset DRAWPROF_SAMPLE_SOURCE.");
    else if (!has_perf)
        doctor_say(doctor, FINDING_NOTE, "This kernel has no perf events.");
    else if (paranoia > PERMISSIVE_PARANOIA)
        doctor_say(doctor, FINDING_NOTE,
                   "kernel.perf_event_paranoid is %ld. To get perf, run `sudo sysctl "
                   "kernel.perf_event_paranoid=%d`; a file in /etc/sysctl.d makes it last.",
                   paranoia, PERMISSIVE_PARANOIA);
    else if (is_filtered || !say_if_little_may_be_locked(doctor))
        doctor_say(doctor, FINDING_NOTE, "%s denies perf_event_open. To get perf, allow it there.",
                   is_filtered ? "A seccomp filter, as in a container or a sandbox,"
                               : "A security module such as SELinux");
}

static void say_source(struct doctor *doctor, struct sample_summary summary)
{
    if (summary.source == SOURCE_PERF) {
        doctor_say(doctor, FINDING_GOOD,
                   "Source: perf, at %.0f Hz. Every busy thread is sampled, without a signal.",
                   summary.achieved_hz);
        say_if_little_may_be_locked(doctor);
        return;
    }
    if (summary.source == SOURCE_TIMER)
        doctor_say(doctor, FINDING_NOTE,
                   "Source: CPU timers, at %.0f Hz. Of running threads, only those that call the "
                   "API are sampled unless --sample names others. perf gives %.0f Hz, and every "
                   "busy thread.",
                   summary.achieved_hz, summary.asked_hz);
    else
        doctor_say(doctor, FINDING_PROBLEM, "Source: none. Only blocked threads are sampled.");
    say_why_perf_is_denied(doctor);
}

void check_sampler(struct doctor *doctor)
{
    struct probe_run run;
    struct sample_summary summary;
    if (probe_run_sampler(&run, doctor, &summary))
        say_source(doctor, summary);
    probe_run_say_notes(&run, doctor);
    probe_run_finish(&run);

    uint64_t runnable_ns;
    if (!os_thread_runnable_ns(getpid(), &runnable_ns))
        doctor_say(doctor, FINDING_NOTE,
                   "This kernel has no /proc/PID/schedstat, so waiting for a core is not told "
                   "from being blocked.");
}

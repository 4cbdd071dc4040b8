#include "cli/run/late_recordings.h"

#include "cli/ui/messages.h"
#include "common/os/clock.h"

/* What a program leaves running may also be a service, which never draws and never ends. */
enum {
    FIRST_RECORDING_S = 30,
    FURTHER_RECORDING_S = 2,
    STEP_MS = 200,
};

enum recordings {
    RECORDINGS_NONE,
    RECORDINGS_ENDED,
    RECORDINGS_RUNNING,
};

static enum recordings look(const struct run_captures *run)
{
    bool unwritten;
    capture_list captures = run_captures_find(run, &unwritten);
    enum recordings found = captures.count ? RECORDINGS_ENDED : RECORDINGS_NONE;
    ARRAY_FOR_EACH (capture, &captures) {
        if (os_file_lock_state(capture->path) == OS_FILE_LOCKED)
            found = RECORDINGS_RUNNING;
    }
    ARRAY_FINISH(&captures);
    return found;
}

void wait_for_late_recordings(struct run_captures *run, const char *program, struct child_end end)
{
    enum recordings told = RECORDINGS_ENDED;
    uint64_t since_ns = os_monotonic_ns();
    for (unsigned ms = 0; run->places.count && child_wait_for_descendants(ms) == DESCENDANTS_ALIVE;
         ms = STEP_MS) {
        run_captures_watch(run);
        enum recordings now = look(run);
        uint64_t quiet_s = (os_monotonic_ns() - since_ns) / NS_PER_S;
        bool expects_first = now == RECORDINGS_NONE && end.status == 0;
        if (now == RECORDINGS_RUNNING)
            since_ns = os_monotonic_ns();
        else if (quiet_s >= (expects_first ? FIRST_RECORDING_S : FURTHER_RECORDING_S))
            return;

        if (now == RECORDINGS_RUNNING && told != now)
            tell("%s has ended, but a program that it started is recording. Waiting for that; "
                 "Ctrl-C ends the wait.",
                 program);
        else if (expects_first && told != now && quiet_s >= FURTHER_RECORDING_S)
            tell("%s has ended. Waiting up to %d s for a program that it started to draw; Ctrl-C "
                 "ends the wait.",
                 program, FIRST_RECORDING_S);
        else
            continue;
        told = now;
    }
}

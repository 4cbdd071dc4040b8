#include "cli/run/late_recordings.h"

#include "cli/ui/messages.h"
#include "common/os/clock.h"

enum {
    LOADING_S = 30, /* from a game's start to its first draw */
    MOMENT_S = 2,
    STEP_MS = 200,
};

static uint64_t seconds_since(uint64_t ns)
{
    return (os_monotonic_ns() - ns) / NS_PER_S;
}

/* That need not be a descendant: a launcher may have a service start the game. */
static bool is_any_recording(const struct run_captures *run)
{
    bool unwritten = false, is_recording = false;
    capture_list captures = run_captures_find(run, &unwritten);
    ARRAY_FOR_EACH (capture, &captures)
        is_recording |= os_file_lock_state(capture->path) == OS_FILE_LOCKED;
    ARRAY_FINISH(&captures);
    return is_recording;
}

/* What a program leaves running may also be a service, which never draws and never ends. */
static bool may_be_loading(struct child_end end, uint64_t quiet_s)
{
    return end.status == 0 && quiet_s < LOADING_S && child_has_descendant_younger_than(LOADING_S);
}

/* Ctrl-C has usually reached the game too, which then needs a moment to end its capture. */
static void let_recordings_end(const struct run_captures *run)
{
    for (uint64_t since_ns = os_monotonic_ns(); is_any_recording(run);) {
        if (seconds_since(since_ns) >= MOMENT_S ||
            child_wait_for_descendants(STEP_MS) == DESCENDANTS_ABANDONED) {
            tell("the recording goes on; `drawprof report` will show the rest");
            return;
        }
    }
}

void wait_for_late_recordings(const struct run_captures *run, const char *program,
                              struct child_end end, child_watcher *watch, void *context)
{
    bool told_of_recording = false, told_of_loading = false;
    uint64_t quiet_since_ns = os_monotonic_ns();
    for (unsigned ms = 0; run->places.count > 0; ms = STEP_MS) {
        enum descendants descendants = child_wait_for_descendants(ms);
        if (descendants == DESCENDANTS_ABANDONED) {
            let_recordings_end(run);
            return;
        }
        watch(context);
        uint64_t quiet_s = seconds_since(quiet_since_ns);
        if (is_any_recording(run)) {
            quiet_since_ns = os_monotonic_ns();
            if (!told_of_recording)
                tell("%s has ended, but a program that it started is recording. Waiting for that; "
                     "Ctrl-C ends the wait.",
                     program);
            told_of_recording = true;
        } else if (descendants == DESCENDANTS_GONE ||
                   (quiet_s >= MOMENT_S && !may_be_loading(end, quiet_s))) {
            return;
        } else if (quiet_s >= MOMENT_S && !told_of_loading) {
            tell("%s has ended. Waiting up to %d s for a program that it started to draw; Ctrl-C "
                 "ends the wait.",
                 program, LOADING_S);
            told_of_loading = true;
        }
    }
}

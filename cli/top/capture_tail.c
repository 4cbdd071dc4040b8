#include "cli/top/capture_tail.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>

#include "analysis/model/checked_alloc.h"
#include "cli/captures/captures.h"
#include "cli/top/writers.h"
#include "common/capture/location.h"
#include "common/os/clock.h"
#include "common/util/text.h"

enum {
    RECORDS_PER_POLL = 50000,
    FRAMES_UPDATED_PER_S = 2000, /* keeps the updates of a long run to a thousandth of a core */
};

#define SILENCE_S 1.5 /* a running program writes at least four times a second */
#define HANG_S 2.0
#define LOOK_EVERY_S 2.0

static double seconds_of(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec / NS_PER_S;
}

static double clock_s(clockid_t clock)
{
    return (double)clock_read_ns(clock) / NS_PER_S;
}

void follower_init(struct follower *follower, struct target target,
                   const struct profile_options *options)
{
    *follower = (struct follower){target, *options};
}

void follower_finish(struct follower *follower)
{
    if (follower->state == PROGRAM_AWAITED)
        return;
    ARRAY_FINISH(&follower->window_ends);
    ledger_finish(&follower->ledger);
    profile_finish(&follower->profile);
    capture_reader_close(&follower->reader);
}

/* The newest of that process, or of any for pid 0. */
static bool find_in_default_folder(pid_t pid, char path[PATH_MAX])
{
    if (!capture_default_folder(path))
        return false;
    capture_list captures = captures_in(path, "", CAPTURE_SUFFIX);
    bool found = false;
    for (size_t i = 0; i < captures.count && !found; i++) {
        struct run_info run = {0};
        snprintf(path, PATH_MAX, "%s", captures.items[i].path);
        found = !pid || (capture_peek(path, &run) && run.process.pid == (uint32_t)pid);
        run_info_finish(&run);
    }
    ARRAY_FINISH(&captures);
    return found;
}

static bool locate(struct follower *follower, char path[PATH_MAX])
{
    pid_t pid = follower->target.pid;
    struct text problem = TEXT_IN(follower->problem);
    if (follower->target.path)
        return snprintf(path, PATH_MAX, "%s", follower->target.path) >= 0;
    if (pid && writer_find_capture(pid, path))
        return true;
    bool is_alive = pid && (kill(pid, 0) == 0 || errno != ESRCH);
    if (!is_alive && find_in_default_folder(pid, path))
        return true;

    follower->is_hopeless = pid ? !is_alive : !capture_default_folder(path);
    if (is_alive)
        text_append(&problem, "process %d writes no capture; it does once it draws under drawprof",
                    (int)pid);
    else if (pid)
        text_append(&problem, "there is no process %d, and no capture of it in the default folder",
                    (int)pid);
    else if (follower->is_hopeless)
        text_append(&problem, "name a capture: there is no default folder without HOME");
    else
        text_append(&problem, "there is no capture in %s; make one with: drawprof run PROGRAM",
                    path);
    return false;
}

static void look_for_capture(struct follower *follower)
{
    char path[PATH_MAX];
    struct stat file;
    if (!locate(follower, path))
        return;
    bool exists = stat(path, &file) == 0;
    if (exists && follower->state != PROGRAM_AWAITED && is_same_file(&file, &follower->file))
        return;

    /* Opening a pipe could block for ever. */
    struct capture_reader reader;
    enum capture_status status =
        exists && !S_ISREG(file.st_mode) ? CAPTURE_FOREIGN : capture_reader_open(&reader, path);
    if (status != CAPTURE_OK) {
        follower->is_hopeless =
            status != CAPTURE_EMPTY && !(status == CAPTURE_UNREADABLE && errno == ENOENT);
        snprintf(follower->problem, sizeof follower->problem, "%s: %s", path,
                 capture_status_text(status));
        return;
    }

    follower_finish(follower);
    follower->reader = reader;
    fstat(reader.fd, &follower->file);
    profile_init(&follower->profile, &follower->options);
    follower->ledger = (struct ledger){0};
    follower->state = PROGRAM_BEING_READ;
    follower->updated_offset = 0;
    follower->grew_at_s = clock_s(CLOCK_MONOTONIC) -
                          MAX(clock_s(CLOCK_REALTIME) - seconds_of(follower->file.st_mtim), 0);
    follower->captures_opened++;
}

/* Gives the first `count` windows all that has been read. */
static void close_windows(struct follower *follower, size_t count)
{
    ledger_advance(&follower->ledger, &follower->profile);
    *MUST(ARRAY_AT(&follower->window_ends, count - 1)) =
        (struct window_end){follower->ledger.gains.count, follower->ledger.sampled_until_ns};
}

/* False if there is more to read. */
static bool read_some(struct follower *follower)
{
    const struct cpu_profile *cpu = &follower->profile.cpu;
    for (int i = 0; i < RECORDS_PER_POLL; i++) {
        bool was_open = cpu->window_is_open;
        if (profile_read(&follower->profile, &follower->reader, 1) != CAPTURE_OK)
            return true;
        if (!cpu->window_is_open && (was_open || cpu->windows.count > follower->window_ends.count))
            close_windows(follower, cpu->windows.count);
    }
    return false;
}

static enum program_state judge(struct follower *follower, double now_s)
{
    const struct profile *profile = &follower->profile;
    if (profile->run.complete)
        return PROGRAM_ENDED;
    if (profile->damaged_at)
        return PROGRAM_CUT_OFF;
    follower->idle_s = now_s - follower->grew_at_s;
    if (follower->idle_s > SILENCE_S)
        return writer_holds((pid_t)profile->run.process.pid, &follower->file) ? PROGRAM_STOPPED
                                                                              : PROGRAM_CUT_OFF;
    if (profile->frames.all.count == 0)
        return PROGRAM_RUNNING;
    uint64_t last_ns = profile->frames.all.items[profile->frames.all.count - 1].end_ns;
    follower->idle_s = (double)subtract_or_zero(profile->cpu.slice_start_ns, last_ns) / NS_PER_S;
    return follower->idle_s > HANG_S ? PROGRAM_HANGS : PROGRAM_RUNNING;
}

static void give_up_if_refused(struct follower *follower)
{
    if (!follower->profile.allowance.refusal)
        return;
    struct text problem = TEXT_IN(follower->problem);
    text_append(&problem, "the capture is ");
    profile_tell_refusal(&follower->profile, &problem);
    follower_finish(follower);
    follower->state = PROGRAM_AWAITED;
    follower->is_hopeless = true;
}

static void catch_up(struct follower *follower, double now_s)
{
    off_t size = follower->file.st_size;
    if (fstat(follower->reader.fd, &follower->file) == 0 && follower->file.st_size > size)
        follower->grew_at_s = now_s;
    uint64_t offset = follower->reader.offset;
    if (!read_some(follower)) {
        follower->state = PROGRAM_BEING_READ;
        return;
    }

    bool was_being_read = follower->state == PROGRAM_BEING_READ;
    bool had_ended = follower_has_ended(follower);
    follower->state = judge(follower, now_s);
    size_t windows = follower->profile.cpu.windows.count;
    if (follower_has_ended(follower) && !had_ended && windows > 0)
        close_windows(follower, windows);
    if (follower_has_ended(follower))
        follower_update_whole(follower);
    else if (follower->reader.offset > offset || was_being_read)
        profile_advance(&follower->profile);
}

void follower_poll(struct follower *follower)
{
    double now_s = clock_s(CLOCK_MONOTONIC);
    if (follower->state == PROGRAM_AWAITED ||
        (follower_has_ended(follower) && now_s > follower->looked_at_s + LOOK_EVERY_S)) {
        follower->looked_at_s = now_s;
        look_for_capture(follower);
    }
    if (follower->state == PROGRAM_AWAITED)
        return;

    catch_up(follower, now_s);
    give_up_if_refused(follower);
}

void follower_update_whole(struct follower *follower)
{
    double now_s = clock_s(CLOCK_MONOTONIC);
    double rest_s = (double)follower->profile.frames.all.count / FRAMES_UPDATED_PER_S;
    if (follower->state <= PROGRAM_BEING_READ ||
        follower->updated_offset == follower->reader.offset ||
        (!follower_has_ended(follower) && follower->updated_offset &&
         now_s < follower->updated_at_s + rest_s))
        return;
    profile_update(&follower->profile);
    follower->updated_at_s = now_s;
    follower->updated_offset = follower->reader.offset;
}

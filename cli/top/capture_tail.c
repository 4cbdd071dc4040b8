#include "cli/top/capture_tail.h"

#include <errno.h>
#include <stdio.h>

#include "cli/captures/captures.h"
#include "cli/top/recording_process.h"
#include "common/capture/location.h"
#include "common/os/clock.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

enum {
    RECORDS_PER_POLL = 50000,
    FRAMES_UPDATED_PER_S = 2000, /* keeps the updates of a long run to a thousandth of a core */
};

#define SILENCE_S 1.5        /* a running program writes at least four times a second */
#define PAUSED_SILENCE_S 3.0 /* and a paused one about once */
#define HANG_S 2.0
#define LOOK_EVERY_S 2.0

static double monotonic_s(void)
{
    return (double)os_monotonic_ns() / NS_PER_S;
}

void capture_tail_init(struct capture_tail *tail, struct capture_source source,
                       const struct profile_options *options)
{
    *tail = (struct capture_tail){source, *options};
}

void capture_tail_finish(struct capture_tail *tail)
{
    if (tail->state == PROGRAM_AWAITED)
        return;
    ARRAY_FINISH(&tail->window_ends);
    interval_deltas_finish(&tail->deltas);
    profile_finish(&tail->profile);
    capture_reader_close(&tail->reader);
}

static bool locate(struct capture_tail *tail, char path[PATH_MAX])
{
    uint32_t pid = tail->source.pid;
    struct text problem = TEXT_IN(tail->problem);
    if (tail->source.path) {
        snprintf(path, PATH_MAX, "%s", tail->source.path);
        return true;
    }
    if (pid && recording_process_find_capture(pid, path))
        return true;
    char folder[PATH_MAX];
    bool has_folder = capture_default_folder(folder);
    bool is_alive = pid && recording_process_exists(pid);
    if (!is_alive && has_folder && capture_find_newest(folder, pid, path))
        return true;

    tail->is_hopeless = pid ? !is_alive : !has_folder;
    if (is_alive)
        text_append(&problem, "process %u writes no capture; it does once it draws under drawprof",
                    pid);
    else if (pid)
        text_append(&problem, "there is no process %u, and no capture of it in the default folder",
                    pid);
    else if (!has_folder)
        text_append(&problem, "name a capture: there is no default folder without %s",
                    OS_STATE_VARIABLES);
    else
        text_append(&problem, NO_CAPTURE_MESSAGE, folder);
    return false;
}

/* Sums cannot be taken back. Waiting for the file to grow keeps all readings together cheap. */
static bool needs_second_reading(const struct capture_tail *tail)
{
    return tail->state > PROGRAM_BEING_READ && tail->profile.outline.is_revised &&
           (capture_tail_has_ended(tail) || tail->reader.offset >= tail->opened_offset / 4 * 5);
}

static enum capture_status open_capture(const struct capture_tail *tail, const char *path,
                                        struct capture_reader *reader)
{
    /* Opening a pipe that nobody has asked for could block for ever. */
    enum os_file_kind kind = os_file_kind_of(path);
    return tail->source.is_pipe || kind == OS_FILE_MISSING || kind == OS_FILE_REGULAR
               ? capture_open(reader, path)
               : CAPTURE_FOREIGN;
}

static void look_for_capture(struct capture_tail *tail)
{
    char path[PATH_MAX];
    if ((tail->source.is_pipe && (tail->readings > 0 || tail->is_hopeless)) || !locate(tail, path))
        return;
    struct os_file_status file = os_file_status_of(path);
    bool exists = file.kind != OS_FILE_MISSING;
    bool is_same = exists && tail->state != PROGRAM_AWAITED && os_is_same_file(file, tail->status);
    if (is_same && !needs_second_reading(tail))
        return;
    if (!is_same && tail->state != PROGRAM_AWAITED && !capture_tail_has_ended(tail))
        return;

    struct capture_reader reader;
    enum capture_status status = open_capture(tail, path, &reader);
    if (status != CAPTURE_OK) {
        tail->is_hopeless =
            tail->source.is_pipe ||
            (status != CAPTURE_EMPTY && !(status == CAPTURE_UNREADABLE && errno == ENOENT));
        snprintf(tail->problem, sizeof tail->problem, "%s: %s", capture_name(path),
                 capture_status_text(status));
        return;
    }

    capture_tail_finish(tail);
    snprintf(tail->path, sizeof tail->path, "%s", path);
    tail->reader = reader;
    tail->status = os_input_status(reader.fd);
    profile_init(&tail->profile, &tail->options);
    tail->deltas = (struct interval_deltas){0};
    tail->state = PROGRAM_BEING_READ;
    tail->updated_offset = 0;
    double age_s = ((double)os_unix_time_ns() - (double)tail->status.modified_ns) / NS_PER_S;
    tail->grew_at_s = monotonic_s() - MAX(age_s, 0);
    tail->opened_offset = 0;
    tail->captures_opened += !is_same;
    tail->readings++;
}

/* Gives the first `count` windows all that has been read. */
static void close_windows(struct capture_tail *tail, size_t count)
{
    interval_deltas_advance(&tail->deltas, &tail->profile);
    *CHECK_ALLOC(ARRAY_AT(&tail->window_ends, count - 1)) = (struct window_end){
        tail->deltas.deltas.count, tail->deltas.sampled_until_ns, tail->deltas.samples_seen};
}

/* False if there is more to read. */
static bool read_some(struct capture_tail *tail)
{
    const struct cpu_profile *cpu = &tail->profile.cpu;
    for (int i = 0; i < RECORDS_PER_POLL; i++) {
        bool was_open = cpu->window_is_open;
        if (profile_read(&tail->profile, &tail->reader, 1) != CAPTURE_OK)
            return true;
        if (!cpu->window_is_open && (was_open || cpu->windows.count > tail->window_ends.count))
            close_windows(tail, cpu->windows.count);
    }
    return false;
}

/* The lock also tells of a process in a sandbox, whose id means nothing out here. */
static bool is_still_written(const struct capture_tail *tail)
{
    return (os_is_same_file(os_file_status_of(tail->path), tail->status) &&
            os_file_lock_state(tail->path) == OS_FILE_LOCKED) ||
           recording_process_writes(tail->profile.run.process.pid, tail->status);
}

static enum program_state current_state(struct capture_tail *tail, double now_s)
{
    const struct profile *profile = &tail->profile;
    if (profile->run.complete)
        return PROGRAM_ENDED;
    if (profile->damaged_at || tail->source.is_pipe)
        return PROGRAM_CUT_OFF;
    tail->idle_s = now_s - tail->grew_at_s;
    const struct gap *gap = gaps_find(&profile->outline.gaps, profile->cpu.slice_start_ns - 1);
    bool is_paused = gap && gap->reason == GAP_PAUSED;
    if (tail->idle_s > (is_paused ? PAUSED_SILENCE_S : SILENCE_S))
        return is_still_written(tail) ? PROGRAM_STOPPED : PROGRAM_CUT_OFF;
    if (is_paused)
        return PROGRAM_PAUSED;
    if (profile->frames.all.count == 0)
        return PROGRAM_RUNNING;
    tail->idle_s =
        (double)subtract_or_zero(profile->cpu.slice_start_ns, profile->outline.tail.start_ns) /
        NS_PER_S;
    return tail->idle_s > HANG_S ? PROGRAM_HANGS : PROGRAM_RUNNING;
}

static void give_up_if_refused(struct capture_tail *tail)
{
    if (!tail->profile.budget.refusal)
        return;
    struct text problem = TEXT_IN(tail->problem);
    text_append(&problem, "the capture is ");
    profile_tell_refusal(&tail->profile, &problem);
    capture_tail_finish(tail);
    tail->state = PROGRAM_AWAITED;
    tail->is_hopeless = true;
}

static void catch_up(struct capture_tail *tail, double now_s)
{
    /* With --keep the file stops growing, and is written in place. */
    struct os_file_status before = tail->status;
    tail->status = os_input_status(tail->reader.fd);
    uint64_t offset = tail->reader.offset;
    bool has_all = read_some(tail);
    if (tail->status.size > before.size || (tail->opened_offset && tail->reader.offset > offset))
        tail->grew_at_s = now_s;
    if (!has_all) {
        tail->state = PROGRAM_BEING_READ;
        return;
    }
    if (!tail->opened_offset)
        tail->opened_offset = tail->reader.offset;

    bool was_being_read = tail->state == PROGRAM_BEING_READ;
    bool had_ended = capture_tail_has_ended(tail);
    tail->state = current_state(tail, now_s);
    size_t windows = tail->profile.cpu.windows.count;
    if (capture_tail_has_ended(tail) && !had_ended && windows > 0)
        close_windows(tail, windows);
    if (capture_tail_has_ended(tail))
        capture_tail_update_whole(tail);
    else if (tail->reader.offset > offset || was_being_read)
        profile_advance(&tail->profile);
}

void capture_tail_poll(struct capture_tail *tail)
{
    double now_s = monotonic_s();
    if (tail->state == PROGRAM_AWAITED ||
        ((capture_tail_has_ended(tail) || needs_second_reading(tail)) &&
         now_s > tail->looked_at_s + LOOK_EVERY_S)) {
        tail->looked_at_s = now_s;
        look_for_capture(tail);
    }
    if (tail->state == PROGRAM_AWAITED)
        return;

    catch_up(tail, now_s);
    give_up_if_refused(tail);
}

void capture_tail_update_whole(struct capture_tail *tail)
{
    double now_s = monotonic_s();
    double rest_s = (double)tail->profile.frames.all.count / FRAMES_UPDATED_PER_S;
    if (tail->state <= PROGRAM_BEING_READ || tail->updated_offset == tail->reader.offset ||
        (!capture_tail_has_ended(tail) && tail->updated_offset &&
         now_s < tail->updated_at_s + rest_s))
        return;
    profile_update(&tail->profile);
    tail->updated_at_s = now_s;
    tail->updated_offset = tail->reader.offset;
}

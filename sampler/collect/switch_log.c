#include "sampler/collect/switch_log.h"

#include <string.h>

static bool is_break(enum core_state state)
{
    return state == CORE_BLOCKED || state == CORE_PREEMPTED;
}

/* The array must have room. The first interval may be the end of a long break, so it stays. */
static void append(struct switch_log *log, struct core_interval next)
{
    size_t count = log->intervals.count;
    if (count && is_break(next.state) && next.duration_us < log->shortest_break_us) {
        bool is_blocked = next.state == CORE_BLOCKED;
        next.state = CORE_MIXED;
        next.blocked_us = is_blocked ? next.duration_us : 0;
        next.preempted_us = is_blocked ? 0 : next.duration_us;
    }
    if (!count || is_break(next.state) || is_break(log->intervals.items[count - 1].state)) {
        log->intervals.items[log->intervals.count++] = next;
        log->listed_breaks += count && is_break(next.state);
        return;
    }
    struct core_interval *last = &log->intervals.items[count - 1];
    last->duration_us += next.duration_us;
    last->blocked_us += next.blocked_us;
    last->preempted_us += next.preempted_us;
    if (next.state == CORE_MIXED)
        last->state = CORE_MIXED;
}

static void sum_shortest_breaks(struct switch_log *log)
{
    size_t count = log->intervals.count;
    log->shortest_break_us += log->shortest_break_us / 2 + 8;
    log->intervals.count = 0;
    log->listed_breaks = 0;
    for (size_t i = 0; i < count; i++)
        append(log, log->intervals.items[i]);
}

static void send_batch(struct switch_log *log)
{
    struct switches_record record;
    record.tid = (uint32_t)log->tid;
    record.start_us = log->start_us;
    for (size_t sent = 0; sent < log->intervals.count; sent += record.count) {
        record.count = (uint32_t)MIN(log->intervals.count - sent, WAIT_BATCH_SIZE);
        memcpy(record.intervals, log->intervals.items + sent,
               record.count * sizeof *record.intervals);
        log->host->send(RECORD_SWITCHES, switches_record_code, &record);
        for (uint32_t i = 0; i < record.count; i++)
            record.start_us += record.intervals[i].duration_us;
    }
    log->intervals.count = 0;
    log->start_us = log->end_us;
}

/* Leaves the time up to `time_us` uncovered. */
static void skip_to(struct switch_log *log, uint64_t time_us)
{
    send_batch(log);
    log->start_us = log->end_us = time_us;
}

/* Half the range, so that no sum overflows. Only a stopped process makes a batch that long. */
static void extend_to(struct switch_log *log, uint64_t time_us)
{
    if (!log->is_known || time_us - log->start_us > UINT32_MAX / 2 ||
        !ARRAY_RESERVE(&log->intervals, log->intervals.count + 1)) {
        skip_to(log, time_us);
    } else if (time_us > log->end_us) {
        append(log, (struct core_interval){log->state, (uint32_t)(time_us - log->end_us)});
        log->end_us = time_us;
    }
}

/* The kernel may publish a switch a moment after a batch has passed its time. */
static uint64_t capture_time_us(const struct switch_log *log, uint64_t time_ns)
{
    return MAX(subtract_or_zero(time_ns, log->host->origin_ns) / NS_PER_US, log->end_us);
}

void switch_log_set_running(struct switch_log *log)
{
    log->is_known = true;
    log->state = CORE_RUNNING;
}

void switch_log_add(struct switch_log *log, struct context_switch change)
{
    /* Only a thread that runs can leave its core. */
    if (change.kind == SWITCH_GAP)
        log->is_known = false;
    else if (change.kind != SWITCH_IN && !log->is_known)
        switch_log_set_running(log);

    extend_to(log, capture_time_us(log, change.time_ns));
    while (log->listed_breaks > log->max_breaks)
        sum_shortest_breaks(log);

    log->is_known = change.kind != SWITCH_GAP && change.kind != SWITCH_EXIT;
    log->state = change.kind == SWITCH_OUT_BLOCKED     ? CORE_BLOCKED
                 : change.kind == SWITCH_OUT_PREEMPTED ? CORE_PREEMPTED
                                                       : CORE_RUNNING;
    log->breaks += is_break(log->state);
}

void switch_log_send(struct switch_log *log, uint64_t now_ns)
{
    /* A break that is under way may yet be long. */
    log->shortest_break_us = 0;
    extend_to(log, capture_time_us(log, now_ns));
    send_batch(log);
    log->listed_breaks = log->breaks = 0;
}

void switch_log_finish(struct switch_log *log)
{
    ARRAY_FINISH(&log->intervals);
}

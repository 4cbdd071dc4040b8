/* Prints the short calls, context switches and mutex waits of a capture, with times in µs. */
#include <inttypes.h>
#include <stdio.h>

#include "common/capture/reader.h"
#include "common/capture/records_cpu.h"
#include "common/capture/records_run.h"
#include "common/capture/records_wait.h"

static uint64_t origin_us; /* so that times are on CLOCK_MONOTONIC, like the program's */

static bool print_calls(const struct record *record)
{
    struct short_calls_record batch;
    if (!record_decode(record, short_calls_record_code, &batch))
        return false;
    printf("left_out %u\n", batch.left_out);
    for (const struct short_call *call = batch.calls; call < batch.calls + batch.count; call++)
        printf("call %u %" PRIu64 " %u\n", call->command, origin_us + call->start_us,
               call->duration_us);
    return true;
}

static bool print_switches(const struct record *record)
{
    struct switches_record batch;
    if (!record_decode(record, switches_record_code, &batch))
        return false;
    uint64_t time_us = origin_us + batch.start_us;
    for (uint32_t i = 0; i < batch.count; i++) {
        const struct core_interval *interval = &batch.intervals[i];
        printf("interval %u %u %" PRIu64 " %u %u\n", batch.tid, interval->state, time_us,
               interval->duration_us, interval->blocked_us);
        time_us += interval->duration_us;
    }
    return true;
}

static bool print_record(const struct record *record)
{
    struct process_record process;
    struct command_record command;
    struct mutex_wait_record wait;

    switch (record->kind) {
    case RECORD_PROCESS:
        if (!record_decode(record, process_record_code, &process))
            return false;
        origin_us = process.start_monotonic_ns / NS_PER_US;
        return true;
    case RECORD_COMMAND:
        return record_decode(record, command_record_code, &command) &&
               printf("command %u %s\n", command.id, command.name) > 0;
    case RECORD_SHORT_CALLS:
        return print_calls(record);
    case RECORD_SWITCHES:
        return print_switches(record);
    case RECORD_MUTEX_WAIT:
        return record_decode(record, mutex_wait_record_code, &wait) &&
               printf("mutex %u %u %" PRIu64 "\n", wait.tid, wait.owner_tid,
                      origin_us + wait.time_us) > 0;
    default:
        return true;
    }
}

int main(int argc, char **argv)
{
    struct capture_reader reader;
    if (argc != 2 || capture_reader_open(&reader, argv[1]) != CAPTURE_OK) {
        fprintf(stderr, "usage: %s CAPTURE\n", argv[0]);
        return 2;
    }
    struct record record;
    bool is_sound = true;
    while (is_sound && capture_reader_next(&reader, &record) == CAPTURE_OK)
        is_sound = print_record(&record);
    capture_reader_close(&reader);
    return is_sound ? 0 : 1;
}

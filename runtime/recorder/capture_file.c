#include "runtime/recorder/capture_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/capture/encode.h"
#include "common/capture/location.h"
#include "common/capture/records_run.h"
#include "common/os/clock.h"
#include "common/os/file.h"
#include "common/os/process.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"

enum {
    END_RECORD_ROOM = 32,
    MAX_NAME_TRIES = 1000,
    PROGRAM_NAME_SIZE = 100
};

static char run_id[128], date[32], default_folder[PATH_MAX];
static char path[PATH_MAX];
static os_output file;
static uint64_t written;
static uint64_t size_limit;

void capture_file_read_environment(void)
{
    const char *id = getenv(CAPTURE_RUN_ID_VARIABLE);
    snprintf(run_id, sizeof run_id, "%s", id ? id : "");
    if (!capture_default_folder(default_folder))
        default_folder[0] = '\0';
    os_format_local_time(date, sizeof date, "%Y%m%d-%H%M%S", os_unix_time_ns());
}

static bool name_in_folder(const char *folder)
{
    char program[PROGRAM_NAME_SIZE];
    snprintf(program, sizeof program, "%s", os_program_name());
    text_make_printable(program);

    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    errno = ENAMETOOLONG;
    return snprintf(path, sizeof path, "%s%s%s-%s-%u" CAPTURE_SUFFIX, folder, slash, program, date,
                    os_process_id()) < (int)sizeof path &&
           os_make_folder(folder);
}

/* Never overwrites: a name that is taken gets the pid, and after an exec a number too. */
static bool create_unique(void)
{
    char wanted[PATH_MAX];
    memcpy(wanted, path, sizeof path);
    size_t stem = capture_stem_length(wanted);

    for (int try = 1; !os_output_open(&file, path, OS_OUTPUT_NEW); try++) {
        if (errno != EEXIST || try == MAX_NAME_TRIES)
            return false;
        struct text name = TEXT_IN(path);
        text_append(&name, "%.*s-%u", (int)stem, wanted, os_process_id());
        if (try > 1)
            text_append(&name, "-%d", try);
        text_append(&name, "%s", wanted + stem);
    }
    return true;
}

static bool create(const char *out)
{
    enum os_file_kind kind = os_file_kind_of(out);
    snprintf(path, sizeof path, "%s", out);
    if (out[strlen(out) - 1] == '/' || kind == OS_FILE_FOLDER)
        return name_in_folder(out) && create_unique();
    if (kind == OS_FILE_OTHER)
        return os_output_open(&file, path, OS_OUTPUT_EXISTING);
    return create_unique();
}

static void write_all(const uint8_t *bytes, size_t size)
{
    written += size;
    if (!os_output_is_open(&file) || os_output_write(&file, path, bytes, size))
        return;
    log_problem("cannot write the capture %s: %s; it ends here, and the program runs on", path,
                strerror(errno));
    os_output_close(&file);
}

static void write_start(const struct settings *settings)
{
    struct process_record process = {
        .program = os_program_name(),
        .drawprof_version = DRAWPROF_VERSION,
        .run_id = run_id,
        .pid = os_process_id(),
        .start_unix_ns = os_unix_time_ns() - clock_now_ns(),
        .start_monotonic_ns = clock_origin_ns(),
        .interval_ns = (uint64_t)(settings->interval_s * NS_PER_S),
        .stall_ns = (uint64_t)(settings->stall_ms * NS_PER_MS),
    };
    uint8_t bytes[CAPTURE_HEADER_SIZE + CAPTURE_MAX_ENCODED_SIZE];
    capture_encode_header(bytes);
    write_all(bytes, CAPTURE_HEADER_SIZE + capture_encode(bytes + CAPTURE_HEADER_SIZE,
                                                          CAPTURE_MAX_ENCODED_SIZE, RECORD_PROCESS,
                                                          process_record_code, &process));
}

static void end(enum end_reason reason)
{
    uint8_t bytes[END_RECORD_ROOM];
    write_all(bytes, capture_encode(bytes, sizeof bytes, RECORD_END, end_record_code,
                                    &(struct end_record){clock_now_ns(), reason}));
    os_output_close(&file);
}

void capture_file_open(const struct settings *settings)
{
    if (strcmp(settings->out, "off") == 0)
        return;

    const char *out = settings->out[0] ? settings->out : default_folder;
    if (!out[0]) {
        log_problem("no capture is written: set DRAWPROF_OUT, XDG_STATE_HOME or HOME");
        return;
    }
    if (!create(out)) {
        log_problem("cannot create the capture %s: %s; the program runs on without one", path,
                    strerror(errno));
        return;
    }
    size_limit = (uint64_t)(settings->max_mb * 1024 * 1024);
    write_start(settings);
    if (os_output_is_open(&file) && !run_id[0])
        log_line("recording to %s", path);
}

void capture_file_append(const uint8_t *bytes, size_t size)
{
    uint64_t room = subtract_or_zero(size_limit, written + END_RECORD_ROOM);
    if (!os_output_is_open(&file) || size <= room) {
        write_all(bytes, size);
        return;
    }

    size_t fitting = 0;
    for (size_t next; (next = capture_encoded_size(bytes + fitting, room - fitting));)
        fitting += next;
    write_all(bytes, fitting);
    end(END_SIZE_LIMIT);
    log_problem("the capture %s has reached its size limit and ends here; --max-mb or "
                "DRAWPROF_MAX_MB raises it",
                path);
}

void capture_file_close(void)
{
    end(END_EXIT);
}

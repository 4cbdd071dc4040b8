#include "runtime/recorder/capture_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/capture/encode.h"
#include "common/capture/location.h"
#include "common/capture/records_run.h"
#include "common/os/linux/guarded_fd.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"

enum {
    END_RECORD_ROOM = 32,
    MAX_NAME_TRIES = 1000,
    PROGRAM_NAME_SIZE = 100
};

static char run_id[128], date[32], default_folder[PATH_MAX];
static char path[PATH_MAX];
static struct guarded_fd file;
static uint64_t written;
static uint64_t size_limit;

/* Wine writes a Unix or Windows path over argv[0], and leaves libc's short name pointing into its
 * middle.
 */
static const char *program_name(void)
{
    const char *backslash = strrchr(program_invocation_name, '\\');
    const char *name = basename(backslash ? backslash + 1 : program_invocation_name);
    return name[0] ? name : "program";
}

void capture_file_read_environment(void)
{
    const char *id = getenv(CAPTURE_RUN_ID_VARIABLE);
    snprintf(run_id, sizeof run_id, "%s", id ? id : "");
    if (!capture_default_folder(default_folder))
        default_folder[0] = '\0';

    time_t now = time(NULL);
    struct tm local;
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime_r(&now, &local));
}

static bool name_in_folder(const char *folder)
{
    char program[PROGRAM_NAME_SIZE];
    snprintf(program, sizeof program, "%s", program_name());
    text_make_printable(program);

    const char *slash = folder[strlen(folder) - 1] == '/' ? "" : "/";
    errno = ENAMETOOLONG;
    return snprintf(path, sizeof path, "%s%s%s-%s-%d" CAPTURE_SUFFIX, folder, slash, program, date,
                    getpid()) < (int)sizeof path &&
           capture_make_folder(folder);
}

/* Never overwrites: a name that is taken gets the pid, and after an exec a number too. */
static int create_unique(void)
{
    char wanted[PATH_MAX];
    memcpy(wanted, path, sizeof path);
    size_t stem = capture_stem_length(wanted);

    for (int try = 1;; try++) {
        int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0600);
        if (fd >= 0 || errno != EEXIST || try == MAX_NAME_TRIES)
            return fd;
        struct text name = TEXT_IN(path);
        text_append(&name, "%.*s-%d", (int)stem, wanted, getpid());
        if (try > 1)
            text_append(&name, "-%d", try);
        text_append(&name, "%s", wanted + stem);
    }
}

/* Also for a pipe or a device. Opening does not wait for a reader, but writing may. */
static int open_existing(void)
{
    int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd >= 0)
        fcntl(fd, F_SETFL, O_APPEND);
    return fd;
}

static int create(const char *out)
{
    struct stat status;
    bool exists = stat(out, &status) == 0;
    snprintf(path, sizeof path, "%s", out);
    if (out[strlen(out) - 1] == '/' || (exists && S_ISDIR(status.st_mode)))
        return name_in_folder(out) ? create_unique() : -1;
    return exists && !S_ISREG(status.st_mode) ? open_existing() : create_unique();
}

/* Opens the file again if it was in the program's table, and the program has closed it. */
static int descriptor(void)
{
    int fd = guarded_fd_get(&file);
    struct guarded_fd again;
    if (fd >= 0 || !guarded_fd_adopt(&again, open_existing()))
        return fd;
    if (again.device == file.device && again.inode == file.inode) {
        file = again;
        return file.fd;
    }
    guarded_fd_close(&again);
    errno = ESTALE;
    return -1;
}

static void write_all(const uint8_t *bytes, size_t size)
{
    while (file.open && size > 0) {
        int fd = descriptor();
        ssize_t count = fd < 0 ? -1 : write(fd, bytes, size);
        if (count < 0 && errno != EINTR) {
            log_problem("cannot write the capture %s: %m; it ends here, and the program runs on",
                        path);
            guarded_fd_close(&file);
        } else if (count > 0) {
            bytes += count;
            size -= (size_t)count;
            written += (size_t)count;
        }
    }
}

static void write_start(const struct settings *settings)
{
    struct process_record process = {
        .program = program_name(),
        .drawprof_version = DRAWPROF_VERSION,
        .run_id = run_id,
        .pid = (uint32_t)getpid(),
        .start_unix_ns = clock_read_ns(CLOCK_REALTIME) - clock_now_ns(),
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
    guarded_fd_close(&file);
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
    if (!guarded_fd_adopt(&file, create(out))) {
        log_problem("cannot create the capture %s: %m; the program runs on without one", path);
        return;
    }
    size_limit = (uint64_t)(settings->max_mb * 1024 * 1024);
    write_start(settings);
    if (file.open && !run_id[0])
        log_line("recording to %s", path);
}

void capture_file_append(const uint8_t *bytes, size_t size)
{
    uint64_t room = subtract_or_zero(size_limit, written + END_RECORD_ROOM);
    if (!file.open || size <= room) {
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

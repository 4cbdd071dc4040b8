#include "core/log.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/outbox.h"
#include "core/recorder.h"
#include "core/tally.h"
#include "util/guarded_fd.h"
#include "util/hash.h"
#include "util/text.h"

/* A line is shorter than PIPE_BUF, so a pipe that has room takes it whole. */
enum {
    LINE_SIZE = 2048,
    QUEUE_SIZE = 128 * 1024,
    MAX_NOTES = 256
};

/* A queued line is one of these bytes, then its text and a NUL. */
enum line_kind {
    LINE_PLAIN = 'l',
    LINE_PROBLEM = 'p'
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char queues[2][QUEUE_SIZE];
static unsigned filling;
static size_t filled;
static uint64_t note_hashes[MAX_NOTES];
static size_t note_count;

static struct guarded_fd standard_error;
static struct guarded_fd log_file;
static bool logs_to_standard_error;

/* If the program closes its standard error later, descriptor 2 may become one of its data files. */
__attribute__((constructor)) static void remember_standard_error(void)
{
    int saved_errno = errno;
    guarded_fd_watch(&standard_error, STDERR_FILENO);
    errno = saved_errno;
}

static void enqueue(enum line_kind kind, const char *line)
{
    size_t size = strlen(line) + 1;
    pthread_mutex_lock(&lock);
    bool fits = filled + 1 + size <= QUEUE_SIZE;
    if (fits) {
        queues[filling][filled] = (char)kind;
        memcpy(&queues[filling][filled + 1], line, size);
        filled += 1 + size;
    }
    pthread_mutex_unlock(&lock);
    tally_drop(DROP_LOG_LINES, !fits);
}

static bool is_new_note(const char *line)
{
    uint64_t hash = hash_bytes(HASH_SEED, line, strlen(line));
    pthread_mutex_lock(&lock);
    bool is_new = note_count < MAX_NOTES;
    for (size_t i = 0; i < note_count && is_new; i++)
        is_new = note_hashes[i] != hash;
    if (is_new)
        note_hashes[note_count++] = hash;
    pthread_mutex_unlock(&lock);
    return is_new;
}

PRINTF_LIKE(3, 0) static void say(bool noted, bool printed, const char *format, va_list arguments)
{
    if (recorder_has_ended())
        return;
    char line[LINE_SIZE];
    struct text text = TEXT_IN(line);
    text_append_list(&text, format, arguments);

    if (noted) {
        if (!is_new_note(line))
            return;
        outbox_send_definition(RECORD_NOTE, note_record_code, &(struct note_record){line});
    }
    if (printed)
        enqueue(noted ? LINE_PROBLEM : LINE_PLAIN, line);
}

void log_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(false, true, format, arguments);
    va_end(arguments);
}

void log_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(true, false, format, arguments);
    va_end(arguments);
}

void log_problem(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(true, true, format, arguments);
    va_end(arguments);
}

void log_open(const char *destination)
{
    if (strcmp(destination, "off") == 0)
        return;
    logs_to_standard_error = true;
    if (strcmp(destination, "stderr") == 0)
        return;

    int fd =
        open(destination, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK | O_NOCTTY, 0600);
    if (guarded_fd_adopt(&log_file, fd))
        logs_to_standard_error = false;
    else
        log_problem("cannot write the log to %s: %m; it goes to standard error", destination);
}

/* Returns 0, or the reason for a failure. */
static int write_line(const struct guarded_fd *destination, const char *message)
{
    char line[LINE_SIZE + 16];
    int length = snprintf(line, sizeof line, "drawprof: %s", message);
    text_make_printable(line);
    line[length++] = '\n';

    struct pollfd target = {guarded_fd_get(destination), POLLOUT};
    int failure = EAGAIN;
    if (target.fd >= 0 && poll(&target, 1, 0) == 1 && target.revents == POLLOUT)
        failure = write(target.fd, line, (size_t)length) < 0 ? errno : 0;
    tally_drop(DROP_LOG_LINES, failure != 0);
    return failure;
}

void log_flush(void)
{
    pthread_mutex_lock(&lock);
    const char *next = queues[filling];
    const char *end = next + filled;
    filling ^= 1;
    filled = 0;
    pthread_mutex_unlock(&lock);

    for (; next < end; next += strlen(next) + 1) {
        if (logs_to_standard_error || *next == LINE_PROBLEM)
            write_line(&standard_error, next + 1);
        int failure = log_file.open ? write_line(&log_file, next + 1) : 0;
        if (failure && failure != EAGAIN) {
            guarded_fd_close(&log_file);
            log_problem("the log ends here: %s", strerror(failure));
        }
    }
}

void log_directly(const char *message)
{
    write_line(&standard_error, message);
}

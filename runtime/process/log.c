#include "runtime/process/log.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/os/linux/guarded_fd.h"
#include "common/util/hash.h"
#include "common/util/text.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/recorder/recorder.h"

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

/* One half fills while one thread reads the other. */
struct line_queue {
    pthread_mutex_t lock;
    unsigned filling;
    size_t filled;
    char (*halves)[QUEUE_SIZE];
};

/* The writer takes all lines, and passes on those for standard error, which may block. */
static char all_halves[2][QUEUE_SIZE], error_halves[2][QUEUE_SIZE];
static struct line_queue all_lines = {PTHREAD_MUTEX_INITIALIZER, .halves = all_halves};
static struct line_queue error_lines = {PTHREAD_MUTEX_INITIALIZER, .halves = error_halves};

static pthread_mutex_t notes_lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t note_hashes[MAX_NOTES];
static size_t note_count;

static struct guarded_fd standard_error;
static struct guarded_fd log_file;
static bool logs_to_standard_error;

/*
 * If the program closes its standard error, descriptor 2 may become one of its data files or its
 * connection to the display. That may have happened already: nothing inherited closes on exec.
 */
__attribute__((constructor)) static void remember_standard_error(void)
{
    int saved_errno = errno;
    if (fcntl(STDERR_FILENO, F_GETFD) == 0)
        guarded_fd_watch(&standard_error, STDERR_FILENO);
    errno = saved_errno;
}

static void enqueue(struct line_queue *queue, enum line_kind kind, const char *line)
{
    size_t size = strlen(line) + 1;
    pthread_mutex_lock(&queue->lock);
    bool fits = queue->filled + 1 + size <= QUEUE_SIZE;
    if (fits) {
        char *place = &queue->halves[queue->filling][queue->filled];
        place[0] = (char)kind;
        memcpy(place + 1, line, size);
        queue->filled += 1 + size;
    }
    pthread_mutex_unlock(&queue->lock);
    tally_drop(DROP_LOG_LINES, !fits);
}

/* Returns the first line. They hold until the next call. */
static const char *take_lines(struct line_queue *queue, const char **end)
{
    pthread_mutex_lock(&queue->lock);
    const char *first = queue->halves[queue->filling];
    *end = first + queue->filled;
    queue->filling ^= 1;
    queue->filled = 0;
    pthread_mutex_unlock(&queue->lock);
    return first;
}

static bool is_new_note(const char *line)
{
    uint64_t hash = hash_bytes(HASH_SEED, line, strlen(line));
    pthread_mutex_lock(&notes_lock);
    bool is_new = note_count < MAX_NOTES;
    for (size_t i = 0; i < note_count && is_new; i++)
        is_new = note_hashes[i] != hash;
    if (is_new)
        note_hashes[note_count++] = hash;
    pthread_mutex_unlock(&notes_lock);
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
        enqueue(&all_lines, noted ? LINE_PROBLEM : LINE_PLAIN, line);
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

    /* Which file it is, is checked last, so that it has the least time to change. */
    struct pollfd target = {destination->fd, POLLOUT};
    int failure = EAGAIN;
    if (poll(&target, 1, 0) == 1 && target.revents == POLLOUT && guarded_fd_get(destination) >= 0)
        failure = write(target.fd, line, (size_t)length) < 0 ? errno : 0;
    tally_drop(DROP_LOG_LINES, failure != 0);
    return failure;
}

bool log_flush(void)
{
    bool passed_on = false;
    for (const char *end, *next = take_lines(&all_lines, &end); next < end;
         next += strlen(next) + 1) {
        if (logs_to_standard_error || *next == LINE_PROBLEM) {
            enqueue(&error_lines, LINE_PLAIN, next + 1);
            passed_on = true;
        }
        int failure = log_file.open ? write_line(&log_file, next + 1) : 0;
        if (failure && failure != EAGAIN) {
            guarded_fd_close(&log_file);
            log_problem("the log ends here: %s", strerror(failure));
        }
    }
    return passed_on;
}

void log_flush_standard_error(void)
{
    for (const char *end, *next = take_lines(&error_lines, &end); next < end;
         next += strlen(next) + 1)
        write_line(&standard_error, next + 1);
}

void log_directly(const char *message)
{
    write_line(&standard_error, message);
}

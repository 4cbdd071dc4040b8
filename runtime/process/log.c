#include "runtime/process/log.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "common/capture/signature.h"
#include "common/os/file.h"
#include "common/os/lock.h"
#include "common/util/hash.h"
#include "common/util/text.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"

#define PREFIX "drawprof: "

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
    os_mutex lock;
    unsigned filling;
    size_t filled;
    char (*halves)[QUEUE_SIZE];
};

/* The writer takes all lines, and passes on those for standard error, which may block. */
static char all_halves[2][QUEUE_SIZE], error_halves[2][QUEUE_SIZE];
static struct line_queue all_lines = {OS_MUTEX_INIT, .halves = all_halves};
static struct line_queue error_lines = {OS_MUTEX_INIT, .halves = error_halves};

/* A line is too large for the stack of a hook. The lock also covers the notes. */
static os_mutex line_lock = OS_MUTEX_INIT;
static char new_line[LINE_SIZE];
static uint64_t note_hashes[MAX_NOTES];
static size_t note_count;

static os_output log_file;
static atomic_bool logs_to_standard_error;
static atomic_int columns; /* of the log's destination */
static os_semaphore wake_logger;

static void enqueue(struct line_queue *queue, enum line_kind kind, const char *line)
{
    size_t size = strlen(line) + 1;
    os_mutex_lock(&queue->lock);
    bool fits = queue->filled + 1 + size <= QUEUE_SIZE;
    if (fits) {
        char *entry = &queue->halves[queue->filling][queue->filled];
        entry[0] = (char)kind;
        memcpy(entry + 1, line, size);
        queue->filled += 1 + size;
    }
    os_mutex_unlock(&queue->lock);
    self_stats_add_drops(DROP_LOG_LINES, !fits);
}

/* Returns the first line. They hold until the next call. */
static const char *take_lines(struct line_queue *queue, const char **end)
{
    os_mutex_lock(&queue->lock);
    const char *first = queue->halves[queue->filling];
    *end = first + queue->filled;
    queue->filling ^= 1;
    queue->filled = 0;
    os_mutex_unlock(&queue->lock);
    return first;
}

static bool is_new_note_locked(const char *line)
{
    uint64_t hash = hash_bytes(HASH_SEED, line, strlen(line));
    bool is_new = note_count < MAX_NOTES;
    for (size_t i = 0; i < note_count && is_new; i++)
        is_new = note_hashes[i] != hash;
    if (is_new)
        note_hashes[note_count++] = hash;
    return is_new;
}

PRINTF_LIKE(3, 0) static void say(bool noted, bool printed, const char *format, va_list arguments)
{
    if (recording_has_ended())
        return;
    os_mutex_lock(&line_lock);
    struct text text = TEXT_IN(new_line);
    text_append_list(&text, format, arguments);

    bool is_new = !noted || is_new_note_locked(new_line);
    if (is_new && noted)
        record_queue_send_once(RECORD_NOTE, note_record_code, &(struct note_record){new_line});
    if (is_new && printed)
        enqueue(&all_lines, noted ? LINE_PROBLEM : LINE_PLAIN, new_line);
    os_mutex_unlock(&line_lock);
}

void log_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(false, true, format, arguments);
    va_end(arguments);
}

size_t log_room(void)
{
    int width = atomic_load_explicit(&columns, memory_order_relaxed);
    /* Some terminals wrap a line that fills the last column. */
    return width > 0 ? (size_t)subtract_or_zero((uint64_t)width, strlen(PREFIX) + 1) : SIZE_MAX;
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

void log_init(void)
{
    os_semaphore_init(&wake_logger);
}

static void measure(const os_output *destination)
{
    atomic_store_explicit(&columns, os_output_columns(destination), memory_order_relaxed);
}

void log_open(const char *destination, struct os_file_status capture)
{
    if (strcmp(destination, "off") == 0)
        return;
    logs_to_standard_error = true;
    if (strcmp(destination, "stderr") == 0) {
        os_semaphore_post(&wake_logger); /* to measure it before the first line is made */
        return;
    }

    /* To look into the process's own capture would end the lock on it. */
    bool is_own =
        capture.kind != OS_FILE_MISSING && os_is_same_file(capture, os_file_status_of(destination));
    if (is_own && capture.kind == OS_FILE_OTHER) {
        logs_to_standard_error = false; /* it may be the null device */
        log_note("There was no log, since %s took the capture.", destination);
        return;
    }
    const char *protection = is_own ? "is the capture" : signature_protection(destination);
    if (protection)
        log_problem("%s %s, so the log goes to standard error instead", destination, protection);
    else if (os_output_open(&log_file, destination, OS_OUTPUT_LOG))
        logs_to_standard_error = false;
    else
        log_problem("cannot write the log to %s: %s; it goes to standard error", destination,
                    strerror(errno));
    if (!logs_to_standard_error)
        measure(&log_file);
}

/* Returns 0, or the reason for a failure. */
static int write_line(const os_output *destination, const char *message)
{
    char line[LINE_SIZE + 16];
    int length = snprintf(line, sizeof line, PREFIX "%s", message);
    text_make_printable(line);
    line[length++] = '\n';

    int failure = os_output_try_write(destination, line, (size_t)length) ? 0 : errno;
    self_stats_add_drops(DROP_LOG_LINES, failure != 0);
    return failure;
}

void log_flush(void)
{
    bool passed_on = false;
    const char *end, *next = take_lines(&all_lines, &end);
    if (next < end && os_output_is_open(&log_file))
        measure(&log_file);
    for (; next < end; next += strlen(next) + 1) {
        if (logs_to_standard_error || *next == LINE_PROBLEM) {
            enqueue(&error_lines, LINE_PLAIN, next + 1);
            passed_on = true;
        }
        int failure = os_output_is_open(&log_file) ? write_line(&log_file, next + 1) : 0;
        if (failure && failure != EAGAIN) {
            os_output_close(&log_file);
            log_problem("the log ends here: %s", strerror(failure));
        }
    }
    if (passed_on)
        os_semaphore_post(&wake_logger);
}

void log_end(void)
{
    recording_set_ended();
    os_semaphore_post(&wake_logger);
}

static void flush_standard_error(void)
{
    if (logs_to_standard_error)
        measure(os_standard_error());
    for (const char *end, *next = take_lines(&error_lines, &end); next < end;
         next += strlen(next) + 1)
        write_line(os_standard_error(), next + 1);
}

void log_run_logger(void)
{
    for (bool last = false; !last;) {
        os_semaphore_wait(&wake_logger);
        last = recording_has_ended();
        flush_standard_error();
    }
}

void log_directly(const char *message)
{
    write_line(os_standard_error(), message);
}

#include "runtime/recorder/recorder.h"

#include <errno.h>
#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "common/os/linux/own_descriptors.h"
#include "runtime/calls/thread.h"
#include "runtime/process/clock.h"
#include "runtime/process/log.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/recorder/capture_file.h"
#include "runtime/recorder/sampler_host.h"
#include "runtime/recorder/ticker.h"

#define WRITE_INTERVAL_NS (100 * NS_PER_MS)
#define NO_THREAD_MESSAGE "cannot start a thread, so nothing is recorded"
#define SHORTEST_STANDSTILL_NS NS_PER_S
#define EXIT_WAIT_NS (100 * NS_PER_MS)

enum {
    /* How long a stuck disk or terminal may delay the program's exit, and how long a lack of cores.
     */
    EXIT_WAITS_WHILE_STUCK = 30,
    EXIT_WAITS = 200,
    MAX_OWN_THREADS = 5,
};

enum state {
    NOT_STARTED,
    RUNNING,
    ENDED
};

struct own_thread {
    char name[THREAD_NAME_SIZE];
    void (*run)(void);
    _Atomic pid_t *tid;
};

static struct settings settings;
static bool disabled;
static cpu_set_t allowed_cores;
static atomic_int state;
static atomic_bool stopping;
static atomic_uint own_thread_count;
static _Atomic pid_t own_tids[MAX_OWN_THREADS];
static pid_t recorded_pid;

static pthread_mutex_t spawn_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_t unjoined[MAX_OWN_THREADS];
static size_t unjoined_count;

/* Semaphores, because exit may be called from a signal handler. */
static sem_t stop_ticker, ticker_done, wake_logger, all_done;

static void after_fork_in_child(void)
{
    /* The capture is the parent's, and threads that are gone may have left with a lock. */
    if (recorder_is_running() || threads_others_exist()) {
        atomic_store_explicit(&state, ENDED, memory_order_relaxed);
        sampler_host_forget();
    }
    threads_forget();
}

static void read_settings(void)
{
    int saved_errno = errno;
    settings_init(&settings);
    /* The environment of a setuid program belongs to someone with fewer rights. */
    disabled = getauxval(AT_SECURE) || settings_say_disabled();

    for (const struct setting *each = setting_table;
         !disabled && each < setting_table + setting_count; each++) {
        const char *value = getenv(each->variable);
        char bytes[256];
        struct text problem = TEXT_IN(bytes);
        if (value && !setting_parse(each, value, &settings, &problem))
            log_problem("%s: %s; going on with the default", each->variable, bytes);
        setting_make_absolute(each, &settings);
    }
    pthread_atfork(NULL, NULL, after_fork_in_child);
    errno = saved_errno;
}

const struct settings *recorder_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &settings;
}

bool recorder_wants(enum api api)
{
    int other = api == API_VULKAN ? API_SETTING_GL : API_SETTING_VULKAN;
    return recorder_settings()->api != other && !disabled;
}

bool recorder_is_running(void)
{
    return atomic_load_explicit(&state, memory_order_acquire) == RUNNING;
}

bool recorder_has_ended(void)
{
    return atomic_load_explicit(&state, memory_order_relaxed) == ENDED;
}

/* Before the program pins its threads. */
__attribute__((constructor)) static void remember_allowed_cores(void)
{
    int saved_errno = errno;
    sched_getaffinity(getpid(), sizeof allowed_cores, &allowed_cores);
    errno = saved_errno;
}

/* A thread inherits the core and priority of its creator, which is the one we must not slow. */
static bool create_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setaffinity_np(&attributes, sizeof allowed_cores, &allowed_cores);
    pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
    pthread_attr_setschedpolicy(&attributes, SCHED_OTHER);
    bool created = pthread_create(thread, &attributes, run, argument) == 0 ||
                   pthread_create(thread, NULL, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return created;
}

static void *run_own_thread(void *argument)
{
    struct own_thread self = *(struct own_thread *)argument;
    free(argument);
    prctl(PR_SET_NAME, self.name);
    atomic_store_explicit(self.tid, gettid(), memory_order_relaxed);
    /* glibc returns its built-in C locale, which needs no freeing. */
    uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    self.run();
    atomic_fetch_sub_explicit(&own_thread_count, 1, memory_order_relaxed);
    return NULL;
}

bool recorder_spawn(const char *name, void (*run)(void))
{
    struct own_thread *own = malloc(sizeof *own);
    if (!own)
        return false;
    snprintf(own->name, sizeof own->name, "%s", name);
    own->run = run;

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_mutex_lock(&spawn_lock);
    own->tid = &own_tids[unjoined_count];
    bool started = unjoined_count < MAX_OWN_THREADS &&
                   create_thread(&unjoined[unjoined_count], run_own_thread, own);
    unjoined_count += started;
    atomic_fetch_add_explicit(&own_thread_count, started, memory_order_relaxed);
    pthread_mutex_unlock(&spawn_lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (!started)
        free(own);
    return started;
}

unsigned recorder_thread_count(void)
{
    return atomic_load_explicit(&own_thread_count, memory_order_relaxed);
}

static bool take_unjoined(pthread_t *thread)
{
    pthread_mutex_lock(&spawn_lock);
    bool any = unjoined_count > 0;
    if (any)
        *thread = unjoined[--unjoined_count];
    pthread_mutex_unlock(&spawn_lock);
    return any;
}

static void join_the_others(void)
{
    for (pthread_t thread; take_unjoined(&thread);) {
        if (pthread_equal(thread, pthread_self()))
            pthread_detach(thread);
        else
            pthread_join(thread, NULL);
    }
}

/* SIGSTOP, a debugger and a frozen cgroup all stop the ticker too, and leave no other trace. */
static void note_standstill(void)
{
    static uint64_t woke_ns;
    uint64_t now_ns = clock_now_ns();
    if (woke_ns && now_ns - woke_ns >= SHORTEST_STANDSTILL_NS)
        outbox_send_definition(RECORD_PROCESS_STOP, process_stop_record_code,
                               &(struct process_stop_record){woke_ns, now_ns - woke_ns});
    woke_ns = now_ns;
}

bool recorder_sleep_until(uint64_t time_ns)
{
    bool stops = clock_wait_until(&stop_ticker, clock_origin_ns() + time_ns);
    note_standstill();
    return !stops;
}

void recorder_ask_to_stop(void)
{
    if (!atomic_exchange_explicit(&stopping, true, memory_order_relaxed))
        sem_post(&stop_ticker);
}

static void end_recording(void)
{
    atomic_store_explicit(&state, ENDED, memory_order_relaxed);
    sem_post(&wake_logger);
}

static void flush_log(void)
{
    if (log_flush())
        sem_post(&wake_logger);
}

static void write_pending(void)
{
    static uint64_t counted_ns;
    const uint8_t *bytes;
    size_t size = outbox_take(&bytes);
    capture_file_append(bytes, size);
    flush_log();

    uint64_t running_ns = clock_thread_running_ns();
    tally_cost(COST_RECORDER, running_ns - counted_ns);
    counted_ns = running_ns;
}

static void run_writer(void)
{
    log_open(settings.log);
    capture_file_open(&settings);
    sampler_host_start();
    do
        write_pending();
    while (!clock_wait_until(&ticker_done, clock_monotonic_ns() + WRITE_INTERVAL_NS));

    sampler_host_stop();
    write_pending();
    tally_send(clock_now_ns());
    write_pending();
    capture_file_close();
    flush_log();
    end_recording();
}

static void run_ticker(void)
{
    own_descriptors_create();
    if (!recorder_spawn(WRITER_THREAD_NAME, run_writer)) {
        log_problem(NO_THREAD_MESSAGE);
        flush_log();
        end_recording();
        return;
    }
    ticker_run();
    sem_post(&ticker_done);
}

/*
 * This one keeps the program's descriptors, for its standard error. It also ends last: after
 * pthread_exit in main, the last thread runs the program's exit handlers and flushes its files.
 */
static void run_logger(void)
{
    for (bool last = false; !last;) {
        TEMP_FAILURE_RETRY(sem_wait(&wake_logger));
        last = recorder_has_ended();
        log_flush_standard_error();
    }
    join_the_others();
    log_flush_standard_error();
    sem_post(&all_done);
}

static void start_once(void)
{
    if (recorder_has_ended())
        return;
    recorder_settings();
    clock_init();
    capture_file_read_environment();
    sem_init(&stop_ticker, 0, 0);
    sem_init(&ticker_done, 0, 0);
    sem_init(&wake_logger, 0, 0);
    sem_init(&all_done, 0, 0);
    recorded_pid = getpid();
    atomic_store_explicit(&state, RUNNING, memory_order_release);

    if (!recorder_spawn(LOGGER_THREAD_NAME, run_logger) ||
        !recorder_spawn(TICKER_THREAD_NAME, run_ticker)) {
        log_directly(NO_THREAD_MESSAGE);
        end_recording();
    }
}

void recorder_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
}

static bool own_threads_want_a_core(void)
{
    for (size_t i = 0; i < MAX_OWN_THREADS; i++) {
        char status[PROCFS_LINE_SIZE];
        pid_t tid = atomic_load_explicit(&own_tids[i], memory_order_relaxed);
        if (tid && procfs_read_task(tid, "stat", status, sizeof status) > 0 &&
            strstr(status, ") R "))
            return true;
    }
    return false;
}

/* Destructors run after the program's atexit handlers, so calls made from those are recorded.
 * The priority puts this one after the library's others. */
__attribute__((destructor(101))) static void stop_at_exit(void)
{
    /* A child that was made by a bare system call has run no handler of pthread_atfork. */
    if (!recorder_is_running() || getpid() != recorded_pid)
        return;
    recorder_ask_to_stop();

    /* In pieces, so that time in which the process is stopped does not count. */
    for (int i = 0, stuck = 0; i < EXIT_WAITS && stuck < EXIT_WAITS_WHILE_STUCK; i++) {
        if (clock_wait_until(&all_done, clock_monotonic_ns() + EXIT_WAIT_NS))
            return;
        stuck += !own_threads_want_a_core();
    }
}

#include "core/recorder.h"

#include <errno.h>
#include <locale.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/capture_file.h"
#include "core/clock.h"
#include "core/log.h"
#include "core/outbox.h"
#include "core/sampler_host.h"
#include "core/tally.h"
#include "core/thread.h"
#include "core/ticker.h"

#define WRITE_INTERVAL_NS (100 * NS_PER_MS)
/* How long a stuck disk may delay the program's exit. */
#define EXIT_TIMEOUT_NS (3 * NS_PER_S)

enum state {
    NOT_STARTED,
    RUNNING,
    ENDED
};

struct own_thread {
    char name[THREAD_NAME_SIZE];
    void (*run)(void);
};

static struct settings settings;
static bool disabled;
static cpu_set_t allowed_cores;
static atomic_int state;
static atomic_bool stopping;
static atomic_uint own_thread_count;

/* Semaphores, because exit may be called from a signal handler. */
static sem_t stop_ticker, ticker_done, writer_done;

static void after_fork_in_child(void)
{
    /* The recorder's threads are gone, and its file is the parent's. */
    if (atomic_load_explicit(&state, memory_order_relaxed) == RUNNING) {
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

/* A thread inherits its creator's core and priority, and the creator is the one we must not slow.
 */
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
    /* glibc returns its built-in C locale, which needs no freeing. */
    uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
    self.run();
    atomic_fetch_sub_explicit(&own_thread_count, 1, memory_order_relaxed);
    return NULL;
}

bool recorder_spawn(pthread_t *thread, const char *name, void (*run)(void))
{
    struct own_thread *own = malloc(sizeof *own);
    if (!own)
        return false;
    snprintf(own->name, sizeof own->name, "%s", name);
    own->run = run;

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = create_thread(thread, run_own_thread, own);
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (started)
        atomic_fetch_add_explicit(&own_thread_count, 1, memory_order_relaxed);
    else
        free(own);
    return started;
}

unsigned recorder_thread_count(void)
{
    return atomic_load_explicit(&own_thread_count, memory_order_relaxed);
}

/* Returns whether the semaphore was posted before that time. */
static bool wait_until(sem_t *semaphore, uint64_t time_ns)
{
    uint64_t ns = clock_origin_ns() + time_ns;
    struct timespec deadline = {(time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S)};
    return TEMP_FAILURE_RETRY(sem_clockwait(semaphore, CLOCK_MONOTONIC, &deadline)) == 0;
}

bool recorder_sleep_until(uint64_t time_ns)
{
    return !wait_until(&stop_ticker, time_ns);
}

void recorder_ask_to_stop(void)
{
    if (!atomic_exchange_explicit(&stopping, true, memory_order_relaxed))
        sem_post(&stop_ticker);
}

static void run_ticker(void)
{
    ticker_run();
    sem_post(&ticker_done);
}

static void write_pending(void)
{
    static uint64_t counted_ns;
    const uint8_t *bytes;
    size_t size = outbox_take(&bytes);
    capture_file_append(bytes, size);
    log_flush();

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
    while (!wait_until(&ticker_done, clock_now_ns() + WRITE_INTERVAL_NS));

    sampler_host_stop();
    write_pending();
    tally_send(clock_now_ns());
    write_pending();
    capture_file_close();
    log_flush();
    atomic_store_explicit(&state, ENDED, memory_order_relaxed);
    sem_post(&writer_done);
}

static bool spawn_detached(const char *name, void (*run)(void))
{
    pthread_t thread;
    return recorder_spawn(&thread, name, run) && pthread_detach(thread) == 0;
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
    sem_init(&writer_done, 0, 0);
    atomic_store_explicit(&state, RUNNING, memory_order_release);

    if (!spawn_detached(RECORDER_THREAD_PREFIX "tick", run_ticker) ||
        !spawn_detached(RECORDER_THREAD_PREFIX "write", run_writer)) {
        recorder_ask_to_stop();
        atomic_store_explicit(&state, ENDED, memory_order_relaxed);
        log_directly("cannot start a thread, so nothing is recorded");
    }
}

void recorder_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
}

/* Destructors run after the program's atexit handlers, so calls made from those are recorded.
 * The priority puts this one after the library's others. */
__attribute__((destructor(101))) static void stop_at_exit(void)
{
    if (!recorder_is_running())
        return;
    recorder_ask_to_stop();
    wait_until(&writer_done, clock_now_ns() + EXIT_TIMEOUT_NS);
}

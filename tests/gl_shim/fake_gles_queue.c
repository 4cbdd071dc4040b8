#include "tests/gl_shim/fake_gles_queue.h"

#include <pthread.h>
#include <time.h>

#include "common/util/array.h"
#include "common/util/macros.h"
#include "tests/gl_shim/check.h"

static const struct fake_profile profiles[] = {
    {"", "Fake GPU"},
    {"radeonsi", "Fake AMD Radeon (radeonsi)", .has_thread = true,
     .back_buffer = FAKE_WAITS_IN_NEXT_DRAW},
    {"iris", "Fake Mesa Intel(R) Graphics", .back_buffer = FAKE_WAITS_IN_NEXT_DRAW},
    {"nvidia", "Fake NVIDIA GeForce", .fences_flush = true, .back_buffer = FAKE_SPINS_IN_SWAP},
    {"panfrost", "Fake Mali-G52 (Panfrost)", .polls_block = true,
     .back_buffer = FAKE_WAITS_IN_SWAP},
};

struct command {
    enum {
        DRAW,
        CLEAR,
        BARRIER,
        LINK,
        MARK,
        FLUSH,
    } kind;
    uint64_t gpu_ns, cpu_ns;
};

enum {
    THREAD_COMMANDS = 4096,
    REMEMBERED_FRAMES = 8,
};

/* The driver's thread owns these while it has commands, and else the program's does. */
static ARRAY(uint64_t) markers; /* when each is reached; until flushed, the work before it */
static size_t flushed_markers;
static uint64_t unflushed_ns, unflushed_draws, idle_at_ns, back_buffer_free_ns;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_commands = PTHREAD_COND_INITIALIZER, is_idle = PTHREAD_COND_INITIALIZER;
static struct command commands[THREAD_COMMANDS];
static uint64_t commands_added, commands_done;

const struct fake_profile *fake_profile(void)
{
    static const struct fake_profile *chosen;
    for (size_t i = 0; i < COUNT_OF(profiles) && !chosen; i++) {
        const char *name = getenv("FAKE_PROFILE");
        if (is(profiles[i].name, name ? name : ""))
            chosen = &profiles[i];
    }
    CHECK(chosen);
    return chosen;
}

double fake_setting(const char *name, double fallback)
{
    const char *value = getenv(name);
    return value ? strtod(value, NULL) : fallback;
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

uint64_t fake_now_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

void fake_sleep_until(uint64_t time_ns)
{
    struct timespec until = {(time_t)(time_ns / NS_PER_S), (long)(time_ns % NS_PER_S)};
    while (fake_now_ns() < time_ns)
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

/* Returns by how much it went on for too long. */
static uint64_t spin_until(clockid_t clock, uint64_t time_ns)
{
    uint64_t now_ns;
    while ((now_ns = read_clock(clock)) < time_ns) {
        for (volatile int i = 0; i < 2000; i++)
            continue;
    }
    return now_ns - time_ns;
}

void fake_work(uint64_t cpu_ns)
{
    if (cpu_ns)
        spin_until(CLOCK_THREAD_CPUTIME_ID, read_clock(CLOCK_THREAD_CPUTIME_ID) + cpu_ns);
}

static void flush(void)
{
    uint64_t start_ns = fake_now_ns();
    start_ns = MAX(start_ns, idle_at_ns);
    while (flushed_markers < markers.count)
        markers.items[flushed_markers++] += start_ns;
    idle_at_ns = start_ns + unflushed_ns;
    unflushed_ns = unflushed_draws = 0;
}

static void take_back_buffer(void)
{
    if (back_buffer_free_ns && getenv("FAKE_GLES_BATCH_DRAWS"))
        flush();
    if (back_buffer_free_ns)
        fake_sleep_until(back_buffer_free_ns);
    back_buffer_free_ns = 0;
}

static void draw(uint64_t gpu_ns)
{
    static bool has_settings;
    static uint64_t cpu_ns, batch_draws, ahead_ns;
    if (!has_settings) {
        has_settings = true;
        cpu_ns = (uint64_t)(fake_setting("FAKE_GLES_DRAW_CPU_US", 0) * NS_PER_US);
        batch_draws = (uint64_t)fake_setting("FAKE_GLES_BATCH_DRAWS", 0);
    }
    take_back_buffer();
    if (cpu_ns)
        ahead_ns = spin_until(CLOCK_THREAD_CPUTIME_ID, read_clock(CLOCK_THREAD_CPUTIME_ID) +
                                                           subtract_or_zero(cpu_ns, ahead_ns));
    unflushed_ns += gpu_ns;
    if (++unflushed_draws == batch_draws)
        flush();
}

static void execute(struct command command)
{
    if (command.kind == DRAW)
        draw(command.gpu_ns);
    else if (command.kind == CLEAR)
        take_back_buffer();
    else if (command.kind == BARRIER)
        unflushed_ns += command.gpu_ns;
    else if (command.kind == LINK)
        fake_work(command.cpu_ns);
    else if (command.kind == MARK)
        CHECK(ARRAY_PUSH(&markers, unflushed_ns));
    else
        flush();
}

static void *run_driver_thread(void *unused)
{
    pthread_setname_np(pthread_self(), "fake:gl0");
    pthread_mutex_lock(&lock);
    for (;;) {
        while (commands_done == commands_added)
            pthread_cond_wait(&has_commands, &lock);
        struct command command = commands[commands_done % THREAD_COMMANDS];
        pthread_mutex_unlock(&lock);
        execute(command);
        pthread_mutex_lock(&lock);
        if (++commands_done == commands_added)
            pthread_cond_signal(&is_idle);
    }
    return unused;
}

void fake_queue_sync(void)
{
    if (!fake_profile()->has_thread)
        return;
    pthread_mutex_lock(&lock);
    while (commands_done < commands_added)
        pthread_cond_wait(&is_idle, &lock);
    pthread_mutex_unlock(&lock);
}

static void add(struct command command)
{
    if (!fake_profile()->has_thread) {
        execute(command);
        return;
    }
    pthread_t thread;
    if (commands_added == 0)
        CHECK(pthread_create(&thread, NULL, run_driver_thread, NULL) == 0);
    pthread_mutex_lock(&lock);
    while (commands_added - commands_done == THREAD_COMMANDS)
        pthread_cond_wait(&is_idle, &lock);
    commands[commands_added++ % THREAD_COMMANDS] = command;
    pthread_mutex_unlock(&lock);
    pthread_cond_signal(&has_commands);
}

void fake_queue_draw(uint64_t gpu_ns)
{
    add((struct command){DRAW, gpu_ns});
}

void fake_queue_clear(void)
{
    add((struct command){CLEAR});
}

void fake_queue_barrier(uint64_t gpu_ns)
{
    add((struct command){BARRIER, gpu_ns});
}

void fake_queue_link(uint64_t cpu_ns)
{
    add((struct command){LINK, .cpu_ns = cpu_ns});
}

void fake_queue_flush(void)
{
    add((struct command){FLUSH});
}

uint64_t fake_queue_mark(void)
{
    static uint64_t count;
    add((struct command){MARK});
    return ++count;
}

uint64_t fake_queue_reached_ns(uint64_t marker)
{
    fake_queue_sync();
    return marker && marker <= flushed_markers ? markers.items[marker - 1] : 0;
}

uint64_t fake_queue_submit(void)
{
    fake_queue_sync();
    flush();
    return idle_at_ns;
}

/* When a frame that the GPU finishes at `done_ns` replaces the one that was shown at `last_ns`. */
static uint64_t shown_at_ns(uint64_t done_ns, uint64_t last_ns, int interval)
{
    if (interval == 0)
        return done_ns;
    uint64_t period_ns = (uint64_t)(NS_PER_S / fake_setting("FAKE_REFRESH_HZ", 60));
    return MAX(done_ns / period_ns + 1, last_ns / period_ns + interval) * period_ns;
}

void fake_queue_swap(int interval)
{
    static uint64_t shown_ns[REMEMBERED_FRAMES];
    uint64_t done_ns = fake_queue_submit();
    if (fake_profile()->back_buffer == FAKE_WAITS_NEVER)
        return;
    take_back_buffer();
    memmove(shown_ns + 1, shown_ns, sizeof shown_ns - sizeof *shown_ns);
    shown_ns[0] = shown_at_ns(done_ns, shown_ns[1], interval);

    size_t in_flight = (size_t)fake_setting("FAKE_GLES_FRAMES_IN_FLIGHT", 2);
    CHECK(in_flight >= 1 && in_flight <= REMEMBERED_FRAMES);
    uint64_t free_ns = shown_ns[in_flight - 1];
    if (fake_profile()->back_buffer == FAKE_WAITS_IN_SWAP)
        fake_sleep_until(free_ns);
    else if (fake_profile()->back_buffer == FAKE_SPINS_IN_SWAP)
        spin_until(CLOCK_MONOTONIC, free_ns);
    else
        back_buffer_free_ns = free_ns;
}

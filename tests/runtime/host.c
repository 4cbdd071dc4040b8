/*
 * Drives the core with a made-up API, so that the recorder is tested without a driver.
 * Usage: runtime-host CASE [ARGUMENT]. It prints what it measured itself, as NAME VALUE lines.
 */
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/os/clock.h"
#include "common/os/thread.h"
#include "runtime/calls/call_timer.h"
#include "runtime/calls/command.h"
#include "runtime/calls/thread_list.h"
#include "runtime/process/own_threads.h"
#include "runtime/recorder/frame_ends.h"
#include "runtime/recorder/public_api.h"
#include "runtime/recorder/ticker.h"
#include "runtime/zones/zone_timer.h"
#include "tests/support/cases.h"

enum {
    DRAW = COMMAND_FIRST_VULKAN,
    UPLOAD,
    CREATE,
    WAIT,
    PRESENT
};

static const struct command commands[] = {
    {"draw", NULL, STAGE_DRAW}, {"upload", NULL, STAGE_UPLOAD},   {"create", NULL, STAGE_RESOURCES},
    {"wait", NULL, STAGE_WAIT}, {"present", NULL, STAGE_PRESENT},
};

static const char *argument;

/* Returns the milliseconds that it really took. */
static double sleep_ms(unsigned ms)
{
    uint64_t start = os_monotonic_ns();
    usleep(ms * 1000);
    return (double)(os_monotonic_ns() - start) / NS_PER_MS;
}

static void run_ms(unsigned ms)
{
    for (uint64_t end = os_current_thread_running_ns() + ms * NS_PER_MS;
         os_current_thread_running_ns() < end;)
        ;
}

static void call(uint32_t command)
{
    call_timer_stop(call_timer_start(command), command);
}

static void frames(unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        call(DRAW);
        call_timer_stop_general(call_timer_start_general(PRESENT), PRESENT);
        frame_ends_present(&(struct surface_present){1}, 1);
    }
}

/* One frame every 10 ms, for as many milliseconds as the argument says. */
static void steady(void)
{
    for (long left = strtol(argument, NULL, 10); left > 0; left -= 10) {
        frames(1);
        sleep_ms(10);
    }
}

/* Until its input ends. Each byte of input asks for a frame of 200 ms. */
static void game(void)
{
    fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);
    char byte;
    for (ssize_t count; (count = read(STDIN_FILENO, &byte, 1)) != 0;) {
        sleep_ms(count > 0 ? 200 : 10);
        frames(1);
    }
}

static void hold_up_ticker(bool last)
{
    static unsigned rounds;
    sleep_ms(last || rounds++ % 3 ? 0 : 70);
}

static void late_ticker(void)
{
    ticker_set_poller(API_VULKAN, hold_up_ticker);
    steady();
}

static void nesting(void)
{
    double outer_ms = 0, inner_ms = 0, lead_in_ms = 0;
    call(CREATE);
    for (int i = 0; i < 5; i++) {
        lead_in_ms += sleep_ms(30);
        struct call_timer outer = call_timer_start(DRAW);
        outer_ms += sleep_ms(10);
        struct call_timer inner = call_timer_start(UPLOAD);
        inner_ms += sleep_ms(60);
        call_timer_stop(inner, UPLOAD);
        call_timer_add_bytes(UPLOAD, 1000);
        outer_ms += sleep_ms(10);
        call_timer_stop(outer, DRAW);
    }
    printf("outer %f\ninner %f\nlead_in %f\n", outer_ms, inner_ms, lead_in_ms);
}

static void deep_nesting(void)
{
    struct call_timer timers[100];
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        timers[i] = call_timer_start(DRAW);
    for (size_t i = COUNT_OF(timers); i-- > 0;)
        call_timer_stop(timers[i], DRAW);
    printf("after %f\n", sleep_ms(200));
    call(UPLOAD);
}

static void spinning_wait(void)
{
    for (int i = 0; i < 6; i++) {
        run_ms(5);
        struct thread *timer = call_timer_start_general(WAIT);
        run_ms(20);
        call_timer_stop_general(timer, WAIT);
        frames(1);
    }
}

static void *draw_twice(void *name)
{
    prctl(PR_SET_NAME, name);
    call(DRAW);
    call(DRAW);
    return NULL;
}

static void run_thread(void *(*run)(void *), const char *name)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, (void *)name) != 0 || pthread_join(thread, NULL) != 0)
        abort();
}

static void short_threads(void)
{
    for (int i = 0; i < 3000; i++)
        run_thread(draw_twice, "brief");
}

static void *create_once(void *unused)
{
    call(CREATE);
    return unused;
}

/* Then draws for as long as the ticker may need to make room. */
static void idle_threads_first(void)
{
    for (int i = 0; i < 1100; i++)
        run_thread(create_once, NULL);
    for (int i = 0; i < 1000 && !thread_current; i++) {
        call(DRAW);
        sleep_ms(10);
    }
}

static void *draw_while_cancelled(void *unused)
{
    pthread_cancel(pthread_self());
    for (int i = 0; i < 3; i++) {
        run_ms(5);
        frames(1);
    }
    return unused;
}

static void cancelled_thread(void)
{
    run_thread(draw_while_cancelled, NULL);
    frames(1);
}

static void *draw_rarely(void *unused)
{
    prctl(PR_SET_NAME, "sleeper");
    for (int i = 0; i < 5; i++) {
        call(DRAW);
        sleep_ms(100);
    }
    return unused;
}

static void sleeping_thread(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, draw_rarely, NULL) != 0)
        abort();
    for (int i = 0; pthread_tryjoin_np(thread, NULL) != 0; i++) {
        frames(1);
        sleep_ms(i % 2 ? 2 : 14);
    }
}

static void named_thread(void)
{
    run_thread(draw_twice, argument);
}

static void only_resources(void)
{
    call(CREATE);
    printf("threads %u\n", own_thread_count());
}

/* Waits for its input to end, so that the test can look at the threads. */
static void pinned(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    call(DRAW);
    puts("started");
    fflush(stdout);
    getchar();
}

static void draw_at_exit(void)
{
    call(DRAW);
}

static void at_exit(void)
{
    atexit(draw_at_exit);
    call(DRAW);
}

static void main_thread_leaves(void)
{
    frames(3);
    pthread_exit(NULL);
}

static void forks(void)
{
    for (int i = 0; i < 20; i++) {
        frames(1);
        if (fork() == 0) {
            frames(100);
            exit(0);
        }
        int status;
        if (wait(&status) < 0 || status != 0)
            abort();
    }
}

/* Every low number and ours become one file of the program's, which must stay empty. */
static void closes_descriptors(void)
{
    frames(5);
    sleep_ms(300);
    closefrom(STDERR_FILENO);
    int own = open(argument, O_WRONLY | O_CREAT, 0600);
    for (int fd = own + 1; fd < 600; fd++)
        dup2(own, fd);
    sleep_ms(300);
    frames(5);
}

static atomic_bool lock_is_held;

static void *hold_lock(void *unused)
{
    threads_lock();
    atomic_store(&lock_is_held, true);
    sleep_ms(100);
    threads_unlock();
    return unused;
}

/* One of the marks has to wait for another thread, inside a timer that spans all frames. */
static void delayed_mark(void)
{
    public_api_mark_frame();
    uint64_t timer = zone_timer_begin("main");
    for (int frame = 0; frame < 10; frame++) {
        pthread_t holder;
        if (frame == 5 && pthread_create(&holder, NULL, hold_lock, NULL) == 0) {
            pthread_detach(holder);
            while (!atomic_load(&lock_is_held))
                sched_yield();
        }
        sleep_ms(5);
        public_api_mark_frame();
    }
    zone_timer_end(timer);
}

int main(int argc, char **argv)
{
    static const struct named_case cases[] = {NAMED_CASE(steady),
                                              NAMED_CASE(game),
                                              NAMED_CASE(late_ticker),
                                              NAMED_CASE(nesting),
                                              NAMED_CASE(deep_nesting),
                                              NAMED_CASE(spinning_wait),
                                              NAMED_CASE(short_threads),
                                              NAMED_CASE(named_thread),
                                              NAMED_CASE(idle_threads_first),
                                              NAMED_CASE(cancelled_thread),
                                              NAMED_CASE(only_resources),
                                              NAMED_CASE(at_exit),
                                              NAMED_CASE(sleeping_thread),
                                              NAMED_CASE(pinned),
                                              NAMED_CASE(main_thread_leaves),
                                              NAMED_CASE(forks),
                                              NAMED_CASE(delayed_mark),
                                              NAMED_CASE(closes_descriptors),
                                              {0}};

    setenv("DRAWPROF_SAMPLE", "off", 1);
    argument = argc > 2 ? argv[2] : "";
    command_register(API_VULKAN, commands, COUNT_OF(commands));
    return named_case_run(cases, argv[1]) ? 0 : 2;
}

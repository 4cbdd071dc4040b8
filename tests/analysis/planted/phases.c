/*
 * usage: phases-API PHASE...
 *
 * Goes through the phases in turn, and prints "PHASE FRAME" as each begins. One that never ends is
 * ended by SIGKILL.
 */
#include <err.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/util/macros.h"
#include "tests/analysis/planted/renderer.h"

enum {
    PLAY_FRAMES = 70,
    PLAY_FRAME_MS = 16,
    LOADING_FRAMES = 8,
    LOADING_FRAME_MS = 250,
    LONG_WAIT_MS = 1500,
    FREEZE_MS = 2500,
    CHANGES = 8,
};

static unsigned frame;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t has_started, never_posted;

static void sleep_ms(unsigned ms)
{
    usleep(ms * 1000);
}

static void end_frame(void)
{
    renderer_shade(1);
    renderer_next_frame();
    frame++;
}

static void frames_of(int count, unsigned ms)
{
    while (count-- > 0) {
        sleep_ms(ms);
        end_frame();
    }
}

static pthread_t start(void *(*run)(void *))
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, NULL))
        errx(1, "cannot start a thread");
    sem_wait(&has_started);
    return thread;
}

static void play(void)
{
    frames_of(PLAY_FRAMES, PLAY_FRAME_MS);
}

static void load(void)
{
    frames_of(LOADING_FRAMES, LOADING_FRAME_MS);
}

static void pause_play(void)
{
    frames_of(1, LONG_WAIT_MS);
}

static void present_in_pairs(void)
{
    for (int i = 0; i < PLAY_FRAMES / 2; i++) {
        frames_of(1, 4 * PLAY_FRAME_MS);
        end_frame();
    }
}

static void draw_on_change(void)
{
    for (int i = 0; i < CHANGES; i++) {
        poll(NULL, 0, 200 + i * 370 % 600);
        frames_of(2, 1);
    }
}

static void *hold_lock(void *unused)
{
    pthread_mutex_lock(&lock);
    sem_post(&has_started);
    sleep_ms(LONG_WAIT_MS);
    pthread_mutex_unlock(&lock);
    return unused;
}

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
}

static void wait_for_lock(void)
{
    pthread_t holder = start(hold_lock);
    take_lock();
    pthread_join(holder, NULL);
    end_frame();
}

static void *kill_later(void *unused)
{
    sem_post(&has_started);
    sleep_ms(FREEZE_MS);
    kill(getpid(), SIGKILL);
    return unused;
}

static void deadlock(void)
{
    pthread_mutex_lock(&lock);
    take_lock();
}

static void loop_for_ever(void)
{
    for (volatile int is_done = 0; !is_done;)
        continue;
}

static void *run_guest(void *unused)
{
    pthread_setname_np(pthread_self(), "guest");
    sem_post(&has_started);
    loop_for_ever();
    return unused;
}

static void wait_for_guest(void)
{
    start(run_guest);
    sem_wait(&never_posted);
}

static void wait_for_gpu(void)
{
    for (int i = 0; i < 20; i++)
        renderer_shade(20000);
    end_frame();
}

static const struct phase {
    const char *name;
    void (*run)(void);
    int never_ends;
} phases[] = {
    {"play", play},
    {"load", load},
    {"pause", pause_play},
    {"pairs", present_in_pairs},
    {"on-change", draw_on_change},
    {"lock", wait_for_lock},
    {"deadlock", deadlock, 1},
    {"loop", loop_for_ever, 1},
    {"guest-loop", wait_for_guest, 1},
    {"gpu-hang", wait_for_gpu, 1},
};

int main(int argc, char **argv)
{
    if (sem_init(&has_started, 0, 0) || sem_init(&never_posted, 0, 0))
        err(1, "cannot make a semaphore");
    renderer_open();
    end_frame();
    for (int i = 1; i < argc; i++) {
        const struct phase *phase = phases;
        while (strcmp(phase->name, argv[i]) != 0) {
            if (++phase == phases + COUNT_OF(phases))
                errx(2, "there is no phase named %s", argv[i]);
        }
        printf("%s %u\n", phase->name, frame);
        fflush(stdout);
        if (phase->never_ends)
            start(kill_later);
        phase->run();
    }
    renderer_close();
    return 0;
}

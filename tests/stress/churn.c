/* Things that come and go in great numbers. */
#include <drawprof.h>
#include <poll.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "tests/layer/support/facts.h"
#include "tests/stress/stress.h"

static void *live_in_vulkan(void *unused)
{
    for (long life = case_number(); life > 0; life--) {
        struct vulkan_user *user = vulkan_open(false);
        vulkan_draw(user, "vulkan life");
        vulkan_close(user);
    }
    return unused;
}

/* NUMBER instances and devices on one thread, and meanwhile as many contexts on another. */
static void cycles(void)
{
    pthread_t other = thread_start(live_in_vulkan, NULL);
    for (long life = case_number(); life > 0; life--) {
        struct gl_user *user = gl_open();
        gl_frame(user, "gl life");
        gl_close(user);
    }
    thread_join(other);
}

static void *draw_once_in_vulkan(void *user)
{
    pthread_setname_np(pthread_self(), "brief");
    vulkan_draw(user, "vulkan thread");
    return NULL;
}

static void *draw_once_in_gl(void *user)
{
    pthread_setname_np(pthread_self(), "brief");
    gl_frame(user, "gl thread");
    return NULL;
}

/* NUMBER threads of one draw each, half of them in each API. */
static void threads(void)
{
    struct vulkan_user *vulkan = vulkan_open(false);
    struct gl_user *gl = gl_open();
    wait_for_sampler();
    for (long left = case_number(); left > 0; left -= 2) {
        pthread_t first = thread_start(draw_once_in_vulkan, vulkan);
        thread_join(thread_start(draw_once_in_gl, gl));
        thread_join(first);
    }
    gl_close(gl);
    vulkan_close(vulkan);
}

static bool input_ends_within(int ms)
{
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, ms) == 1;
}

/* A frame every few milliseconds beside busy threads, until its input ends. It reports each 25th.
 */
static void steady(void)
{
    struct gl_user *gl = gl_open();
    recorders_start();
    long frames = 0;
    do {
        gl_frame(gl, "steady");
        if (++frames % 25 == 0)
            fact("reached", "%ld", frames);
    } while (!input_ends_within(2));
    recorders_stop();
    gl_close(gl);
    fact("frames", "%ld", frames);
}

struct lasting {
    struct vulkan_user *vulkan;
    struct gl_user *gl;
    long frame;
};

/* Some labels are never used again, as when they hold a frame's number. */
static void *draw_in_both(void *argument)
{
    const struct lasting *lasting = argument;
    char label[32];
    snprintf(label, sizeof label, "pass %ld",
             lasting->frame % 10 ? lasting->frame % 50 : lasting->frame);
    DRAWPROF_ZONE(label);
    vulkan_draw(lasting->vulkan, label);
    gl_frame(lasting->gl, label);
    return NULL;
}

static void pass_through_both(void)
{
    struct lasting brief = {vulkan_open(true), gl_open()};
    draw_in_both(&brief);
    gl_close(brief.gl);
    vulkan_close(brief.vulkan);
}

__attribute__((noinline)) static void freeze_once(void)
{
    for (time_t end = time(NULL) + 4; time(NULL) < end;)
        continue;
}

/*
 * NUMBER frames a second until its input ends, each on a new thread and in new command buffers. A
 * device and a context last throughout, while pipelines, swapchains, devices and contexts churn.
 * One early frame freezes in a function of its own.
 */
static void soak(void)
{
    struct lasting lasting = {vulkan_open(true), gl_open()};
    for (; !input_ends_within(1000 / (int)case_number()); lasting.frame++) {
        thread_join(thread_start(draw_in_both, &lasting));
        vulkan_draw(lasting.vulkan, "main");
        if (lasting.frame % 30 == 10) {
            vulkan_draw_with_new_pipeline(lasting.vulkan);
            gl_frame_with_new_program(lasting.gl);
        }
        if (lasting.frame % 30 == 20)
            vulkan_replace_swapchain(lasting.vulkan);
        if (lasting.frame == 200)
            freeze_once();
        if (lasting.frame % 150 == 0)
            pass_through_both();
    }
    gl_close(lasting.gl);
    vulkan_close(lasting.vulkan);
    fact("frames", "%ld", lasting.frame);
}

const struct named_case churn_cases[] = {
    NAMED_CASE(cycles), NAMED_CASE(threads), NAMED_CASE(steady), NAMED_CASE(soak), {0}};

/* What the cases of stress-program share. Each prints facts, and ends the program if one fails. */
#pragma once

#include <pthread.h>

#include "tests/support/cases.h"

/* These are `struct named_case` lists that end with a NULL name. */
extern const struct named_case churn_cases[], process_cases[];

/* The case's argument, as a number. */
long case_number(void);

pthread_t thread_start(void *(*run)(void *), void *argument);
void thread_join(pthread_t thread);

/* Waits until drawprof's last thread, the sampler's, has started. */
void wait_for_sampler(void);

/*
 * A Vulkan device of its own instance, and something to draw on. One thread at a time, but any
 * number may exist. Closing leaves nothing behind.
 */
struct vulkan_user;
struct vulkan_user *vulkan_open(bool with_window);
void vulkan_close(struct vulkan_user *user);

/* One draw, in a pass with this label and in a new command buffer. A window then shows it. */
void vulkan_draw(struct vulkan_user *user, const char *label);

/* One draw with a pipeline that lives only for that. */
void vulkan_draw_with_new_pipeline(struct vulkan_user *user);
void vulkan_replace_swapchain(struct vulkan_user *user);

/* GL has one surface, so only one context is current at a time, on any thread. */
struct gl_user;
struct gl_user *gl_open(void);
void gl_close(struct gl_user *user);

/* One draw in a group with this label, and a swap. The context is current only meanwhile. */
void gl_frame(struct gl_user *user, const char *label);
void gl_frame_with_new_program(struct gl_user *user);

/* Threads that draw with Vulkan until they are stopped. Starting waits for a draw of each. */
void recorders_start(void);
void recorders_stop(void);

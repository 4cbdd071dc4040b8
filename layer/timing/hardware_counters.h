/*
 * VK_KHR_performance_query around passes and dispatches. A layer cannot submit work twice, so each
 * recording of a command buffer takes one set of counters that needs a single pass.
 */
#pragma once

#include "layer/objects/command_buffer.h"
#include "layer/timing/submission.h"
#include "runtime/gpu/counter_plan.h"

/* As the device is created: VUID-vkCmdBeginQuery-queryPool-03223 wants the lock that early. */
void hardware_counters_init(struct device *device);
void hardware_counters_finish(struct device *device);

/*
 * Outside any pass, and outside the span's timestamps, which so leave out the query's own time.
 * `is_plain`: the span ends in this buffer, and executes no secondary.
 */
void hardware_counters_begin(struct command_buffer *buffer, bool is_plain);
void hardware_counters_end(struct command_buffer *buffer);

/* After the span's first timestamp. */
void hardware_counters_log(struct command_buffer *buffer);

/* Makes room for the submission's results. */
void hardware_counters_expect(struct submission *submission);

/* Once it has run, on a thread of the program, under its queue's read lock. It never waits. */
void hardware_counters_fetch(struct submission *submission, struct device *device);

/* Adds one span's counters to the capture, or counts them as dropped. */
void hardware_counters_read(const struct submission *submission, const struct execution *execution,
                            uint32_t slot, struct counted_pass pass);

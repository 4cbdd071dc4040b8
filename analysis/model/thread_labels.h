/*
 * What people are shown as a thread's name. A new thread inherits its parent's, so several often
 * share one, and a driver's thread may bear the name of the program's.
 */
#pragma once

#include "analysis/model/context.h"
#include "analysis/model/cpu.h"
#include "analysis/model/samples.h"
#include "analysis/model/thread_activity.h"

struct named_thread {
    uint32_t name; /* a number in `texts`, or 0 */
    bool is_drivers;
};

struct name_use {
    uint32_t threads, drivers_threads;
};

/* All zero is empty. */
struct thread_labels {
    struct string_set texts;
    ARRAY(struct named_thread) threads;
    ARRAY(struct name_use) uses; /* by a name's number */
    struct map threads_by_tid;
    size_t callers_seen, sampled_seen, drivers_seen;
};

/* Takes any record, after those three have. Only threads with a row of their own count. */
void thread_labels_add(struct thread_labels *labels, const struct cpu_profile *cpu,
                       const struct samples *samples, const struct thread_activity *activity,
                       const struct record *record);
void thread_labels_finish(struct thread_labels *labels);

/* `name` itself, unless it is shared. The text lives as long as the labels. */
const char *thread_label(struct thread_labels *labels, uint32_t tid, const char *name);

/* Whether a sampled stack has shown that a driver started it. */
bool thread_is_drivers(const struct thread_labels *labels, uint32_t tid);

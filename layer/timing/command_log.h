/*
 * The log of what one recording of a command buffer does, with the slots that it writes. It does
 * not change once recording has ended, and it outlives the buffer while submissions refer to it.
 */
#pragma once

#include <stdatomic.h>

#include "layer/objects/host_buffer.h"
#include "layer/timing/query_pool.h"

struct family;

enum logged_kind {
    LOGGED_PUSH_LABEL, /* detail: the text's offset in `bytes` */
    LOGGED_POP_LABEL,
    LOGGED_BEGIN_PASS, /* detail: the offset of a struct pass_shape in `bytes` */
    LOGGED_BEGIN_DISPATCH,
    LOGGED_BEGIN_TRANSFERS,
    LOGGED_END_SPAN,
    LOGGED_END_DISPATCH,    /* detail: the pipeline */
    LOGGED_AROUND_BARRIERS, /* bounds those that have no span on that side */
    LOGGED_WAIT,            /* for an event: the GPU may be idle until the next stamp */
    LOGGED_BEFORE_DRAWS,
    LOGGED_DRAW,       /* detail: the pipeline */
    LOGGED_IDLE_FLUSH, /* nothing but a flush lies between the last stamp and this one */
    LOGGED_STATISTICS, /* detail: the number of slots to add up */
    LOGGED_COUNTERS,   /* the open span's hardware counters; the slot is in `counter_slots` */
    LOGGED_EXECUTE,    /* runs the next of `secondaries` */
};

/* Work that could not be measured has NO_SLOT, and is counted as dropped each time it runs. */
struct logged_command {
    uint32_t kind;
    uint32_t slot;
    uint32_t detail;
};

/* Whether a suspended pass is waiting to be resumed. Nothing may be added in that gap. */
enum gap {
    GAP_AS_BEFORE,
    GAP_OPEN,
    GAP_CLOSED
};

#define NOT_SAVED UINT32_MAX

struct secondary {
    struct command_log *command_log;
    uint32_t saved_at; /* its results' first word in `saved`, if it ran again and overwrote them */
};

struct command_log {
    atomic_uint references;
    struct device *device;
    bool simultaneous;
    bool resumes; /* begins inside a gap */
    enum gap gap_at_end;
    ARRAY(struct logged_command) commands;
    ARRAY(char) bytes;
    ARRAY(struct secondary) secondaries;
    struct query_list slots[QUERY_KIND_COUNT];
    struct query_list counter_slots; /* the host reads these, since few drivers can copy them */
    const struct counter_set *counter_set;
    atomic_uint counted_runs; /* each overwrites the counters of the last */
    struct host_buffer saved;
    uint32_t saved_words;
    struct command_log *next_spare;
};

/* Returns one with a single reference, or NULL. */
struct command_log *command_log_create(struct device *device, struct family *family);
struct command_log *command_log_retain(struct command_log *command_log);
void command_log_release(struct command_log *command_log);
void command_logs_free_spares(struct device *device);

/* Copies data into `bytes`. Returns its offset, or NOT_SAVED. */
uint32_t command_log_keep(struct command_log *command_log, const void *data, size_t size);
uint32_t command_log_keep_label(struct command_log *command_log, const char *label);

/* Counts one execution of it and of its secondaries as dropped. */
void command_log_drop_execution(const struct command_log *command_log);

/* The words that its own results take: timestamps, then statistics. */
uint32_t command_log_words(const struct command_log *command_log);
void command_log_record_copy(const struct command_log *command_log, VkCommandBuffer buffer,
                             VkBuffer destination, VkDeviceSize offset);

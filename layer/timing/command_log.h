/*
 * The log of what one recording of a command buffer does, with the slots that it writes. It does
 * not change once recording has ended, and it outlives the buffer while submissions refer to it.
 */
#pragma once

#include <stdatomic.h>

#include "layer/objects/host_buffer.h"
#include "layer/timing/query_pool.h"

struct family;

enum step_kind {
    STEP_PUSH_LABEL, /* detail: the text's place in `bytes` */
    STEP_POP_LABEL,
    STEP_BEGIN_PASS, /* detail: the place of a struct pass_shape in `bytes` */
    STEP_BEGIN_DISPATCH,
    STEP_BEGIN_TRANSFERS,
    STEP_END_SPAN,
    STEP_END_DISPATCH, /* detail: the pipeline */
    STEP_BEFORE_DRAWS,
    STEP_DRAW,       /* detail: the pipeline */
    STEP_IDLE_FLUSH, /* nothing but a flush lies between the last stamp and this one */
    STEP_STATISTICS, /* detail: the number of slots to add up */
    STEP_EXECUTE,    /* runs the next of `secondaries` */
};

/* Work that could not be measured has NO_SLOT, and is counted as dropped each time it runs. */
struct step {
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
    struct recording *recording;
    uint32_t saved_at; /* its results' place in `saved`, if it ran again and overwrote them */
};

struct recording {
    atomic_uint references;
    struct device *device;
    bool simultaneous;
    bool resumes; /* begins inside a gap */
    enum gap gap_at_end;
    ARRAY(struct step) steps;
    ARRAY(char) bytes;
    ARRAY(struct secondary) secondaries;
    struct slot_list slots[SLOT_TYPE_COUNT];
    struct host_buffer saved;
    uint32_t saved_words;
    struct recording *next_spare;
};

/* Returns one with a single reference, or NULL. */
struct recording *recording_create(struct device *device, struct family *family);
struct recording *recording_retain(struct recording *recording);
void recording_release(struct recording *recording);
void recordings_free_spares(struct device *device);

/* Copies data into `bytes`. Returns its place, or NOT_SAVED. */
uint32_t recording_keep(struct recording *recording, const void *data, size_t size);
uint32_t recording_keep_label(struct recording *recording, const char *label);

/* Counts one run of it and of its secondaries as dropped. */
void recording_drop_run(const struct recording *recording);

/* The words that its own results take: timestamps, then statistics. */
uint32_t recording_words(const struct recording *recording);
void recording_record_copy(const struct recording *recording, VkCommandBuffer buffer,
                           VkBuffer target, VkDeviceSize offset);

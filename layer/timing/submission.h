/*
 * Command buffers of the program that run together, between two of the layer's own. The head resets
 * their slots. The tail copies their results away, and then sets a mark that the CPU can see.
 * On a queue that can do neither, the host fetches the results and sets the mark.
 */
#pragma once

#include "layer/timing/command_log.h"

struct queue;

#define NO_RESULTS UINT32_MAX

/* One execution of a command log. A primary is followed by its secondaries, in the order of
 * execution. */
struct execution {
    struct command_log *command_log;
    bool is_primary;
    VkBuffer saved_in; /* if its results are not in its slots any more */
    uint32_t saved_at;
    uint32_t first_word; /* in the results, or NO_RESULTS */
    uint32_t counted_run, first_counter;
    bool has_counters;
};

/* Now and then the head and the tail time themselves. These are their stamps. */
enum own_stamp {
    OWN_BEFORE_RESETS,
    OWN_AFTER_RESETS,
    OWN_AFTER_WORK,
    OWN_BEFORE_COPIES, /* nothing lies between it and the last, which gives the cost of a stamp */
    OWN_AFTER_COPIES,
    OWN_STAMP_COUNT
};

struct submission {
    ARRAY(struct execution) executions;
    uint64_t frame;
    uint64_t submit_ns;
    const uint64_t *results; /* NULL if there are none to wait for */
    const _Atomic uint64_t *mark;
    uint64_t finished_mark;      /* what the mark becomes */
    bool has_waits;              /* its batch waits for a semaphore */
    struct query_list own_slots; /* empty, or one for each own_stamp */
    struct query_slot first_own_slot;
    uint32_t own_first_word; /* in the results */
    uint32_t stands_for;     /* the submissions since the last that had own stamps */
    uint64_t ring_end;
    ARRAY(uint64_t) fetched;
    _Atomic uint64_t fetched_mark;
    ARRAY(uint64_t) counters;
    bool has_counter_slots;
    bool awaits_counters; /* until the host has tried to fetch them */

    VkCommandBuffer head, tail;
    bool uses_head; /* and the tail too, if there are `results` */
    VkFence fence;  /* of a later, empty submit: it proves that this and all before it are done */
    bool fenced;
    struct submission *next;
};

/* All of these need the queue's submit lock. */
struct submission *submission_create(struct queue *queue);
void submission_recycle(struct submission *submission, struct queue *queue);
void submission_free(struct submission *submission, struct queue *queue);

void submission_add(struct submission *submission, struct command_log *primary);

/* Whether one of its command logs with slots may also be submitted again while it runs. */
bool submission_has_simultaneous_slots(const struct submission *submission, size_t from_execution);

/* Records the head and the tail, as far as they are needed and possible. */
void submission_record(struct submission *submission, struct queue *queue);

/* Allocates ahead, so that one failure at the next submit does not leave slots unreset. */
void submission_keep_spare(struct queue *queue);

/* For a queue that needs the host, under its read lock. Returns submission_is_finished. */
bool submission_fetch(struct submission *submission, struct device *device);

/* Any thread. */
bool submission_is_finished(const struct submission *submission);

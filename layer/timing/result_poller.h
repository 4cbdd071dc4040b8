/*
 * Reads the results of every queue as they arrive. The ticker does most of it, from mapped
 * memory and without a call to the driver.
 */
#pragma once

#include "layer/objects/queue.h"

void result_poller_add_queue(struct queue *queue);

/* Reads what is left, and counts the unfinished as dropped. */
void result_poller_remove_queue(struct queue *queue);

/*
 * Reads now, unless the ticker is at it. The submissions before `overdue` have run, so those
 * among them that have no results are dropped.
 */
void result_poller_catch_up(struct queue *queue, uint64_t overdue);

/*
 * For what the host must fetch, at any submit to the device: a transfer queue may not see another
 * for minutes. The ticker must not do it, as it runs on while the driver is torn down.
 */
void result_poller_fetch(const struct device *device);

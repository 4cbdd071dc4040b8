/* Turns a submission's log and results into spans, draws and counters for the runtime. */
#pragma once

#include "layer/objects/queue.h"

/* NULL when out of memory. The caller frees it. */
struct result_reader *result_reader_create(struct queue *queue);

/* Needs the queue's read lock. Without `finished`, its work is counted as dropped. */
void result_reader_read(struct queue *queue, const struct submission *submission, bool finished);

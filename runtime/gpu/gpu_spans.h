/* Takes finished GPU work from either API. Any thread, but not the draw path. */
#pragma once

#include "common/capture/records_gpu.h"

/* Defines a queue or context, whose `id` is ignored. Returns its number. */
uint32_t gpu_queue_announce(struct gpu_queue_record queue);

/* Adds a span to `work`, whose other fields the caller has set. Sends it when it is full. */
void gpu_spans_add(struct gpu_spans_record *work, struct gpu_span span);

/* Sends the spans that `work` holds, and empties it. */
void gpu_spans_send(struct gpu_spans_record *work);

/* Of the work that was sent last, or 0. */
uint64_t gpu_spans_last_submit_ns(void);

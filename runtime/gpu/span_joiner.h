/* Joins short GPU spans, so that a capture with --flight does not grow with the number of passes.
 */
#pragma once

#include "common/capture/records_gpu.h"

#define JOINED_SPANS_LABEL "short passes"

/* Each run of short spans that lie close together becomes one pass, as long as their union. */
void span_joiner_join(struct gpu_spans_record *work, uint32_t label);

/* Reads a timeline's finished queries into the capture. The timeline's rules for calls apply. */
#pragma once

#include "gl_shim/timing/timeline.h"

/* Takes what has finished, of what poll_rule.h lets it ask about. */
void gl_result_reader_poll(struct gl_timeline *timeline);

/* Likewise, unless that was done a moment ago: asking makes a threaded driver catch up. */
void gl_result_reader_poll_sometimes(struct gl_timeline *timeline);

/* For a context that is being destroyed, when its driver is about to wait too. Waits briefly. */
void gl_result_reader_drain(struct gl_timeline *timeline);

/* Whether the GPU's counter has been disturbed since the last call. */
bool gl_result_reader_read_disjoint(struct gl_timeline *timeline);

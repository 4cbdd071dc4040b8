/*
 * Pipeline statistics over a timeline's open span. Only one query of a target may be active, so
 * ours give way to the program's for good. The timeline's rules for calls apply.
 */
#pragma once

#include "gl_shim/timing/timeline.h"

bool gl_statistics_has_target(GLenum target);

/* Finds out which statistics the context has. */
void gl_statistics_start(struct gl_timeline *timeline);

void gl_statistics_begin(struct gl_timeline *timeline);
void gl_statistics_end(struct gl_timeline *timeline);

bool gl_statistics_are_available(const struct gl_timeline *timeline, const struct gl_span *span);
void gl_statistics_send(const struct gl_timeline *timeline, const struct gl_span *span,
                        struct counted_pass pass);

/*
 * Lists the counters of GL_INTEL_performance_query or else GL_AMD_performance_monitor, for the shim
 * and for `drawprof counters`. The context must be current.
 */
#pragma once

#include <glad/gl.h>

#include "common/counters/offer.h"

enum gl_counter_api {
    GL_COUNTERS_NONE,
    GL_COUNTERS_INTEL, /* a group is a query, of which one may be active; an index is an offset */
    GL_COUNTERS_AMD,
};

enum gl_counter_api gl_offer_add(struct counter_offer *offer, const GladGLContext *calls);

/* By the name of the renderer: its maker, whether it is software, and why it may offer nothing. */
uint32_t gl_renderer_vendor(const char *renderer);
bool gl_renderer_is_software(const char *renderer);
const char *gl_offer_explain_lack(const char *renderer);

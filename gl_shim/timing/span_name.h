/* Names spans: by the open debug groups, else by an object's label, else by a description. */
#pragma once

#include "gl_shim/state/context.h"

/* The open span's, as a number. Takes locks only if the context has not named such a span yet. */
uint32_t gl_span_name(struct gl_context *context);

/* The size of a surface, which GL itself does not tell. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct gl_context;

/*
 * Of the current context's drawable: 0 if that is gone, which raises no X error. It may take a
 * round trip to the X server. False, with the size unchanged, if it should be asked again later.
 */
bool gl_surface_query_size(const struct gl_context *context, int *width, int *height);

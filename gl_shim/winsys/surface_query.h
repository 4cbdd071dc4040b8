/* What the window system knows of a surface, and GL itself does not tell. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct gl_context;

/* All zero is a surface of which nothing is known. */
struct gl_surface_facts {
    int width, height;
    bool has_interval;
    int interval;        /* in force, which the driver or the user may have overridden */
    uint64_t refresh_ns; /* or 0 */
};

/*
 * Of the current context's drawable, for which the program has set `interval` or
 * GL_SWAP_INTERVAL_UNSET. One that is gone raises no X error. It may take round trips to the X
 * server. False, with the facts unchanged, if it should be asked again later.
 */
bool gl_surface_query(const struct gl_context *context, int interval,
                      struct gl_surface_facts *facts);

/* Likewise, but only the size. */
bool gl_surface_query_size(const struct gl_context *context, int *width, int *height);

/* Looks up what those need, so that no swap has to. */
void gl_surface_query_prepare(const struct gl_context *context);

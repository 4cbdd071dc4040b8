/*
 * What one context can do, and the functions for drawprof's own calls to it. Abilities are read
 * from version and extension strings: trying one could leave an error, or crash a no-error context.
 */
#pragma once

#include <glad/gl.h>
#include <stdbool.h>

#include "gl_shim/loader/entry.h"
#include "gl_shim/winsys/winsys.h"

struct gl_driver {
    GladGLContext calls; /* on ES, the query functions are those of EXT_disjoint_timer_query */
    void *(*current_context)(void);
    uint32_t make_current; /* the command, whose library has the window system's functions */
    char renderer[128];
    int version; /* as 10 times major plus minor, or 0 if the context did not answer */
    bool es;
    bool software;
    bool tiled;            /* hardware that runs a pass tile by tile */
    bool has_legacy_calls; /* glBegin and display lists */
    bool has_unpack_buffers;
    bool has_query_buffers;
    bool has_statistics;
    bool tells_time;     /* GL_TIMESTAMP can be read directly */
    unsigned timer_bits; /* 0 without timer queries */
};

/* For the context that the command numbered `make_current` has just made current. */
void gl_driver_init(struct gl_driver *driver, enum gl_winsys winsys, uint32_t make_current);

GLint gl_driver_integer(const struct gl_driver *driver, GLenum name);

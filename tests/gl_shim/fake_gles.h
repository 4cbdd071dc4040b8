/*
 * A library that plays EGL and an ES driver for a GPU that runs beside the CPU. It draws nothing:
 * a draw takes one microsecond of GPU time for each vertex, and starts after a flush. It ends the
 * process if it is asked for something that its version lacks, or for a result that is not ready,
 * or about a shader, which it compiles in the background.
 *
 * FAKE_GLES_VERSION     the major version, 3 unless set
 * FAKE_GLES_EXTENSIONS  the extension string, EXT_disjoint_timer_query unless set
 * FAKE_GLES_BITS        the width of its counter, 64 unless set
 * FAKE_GLES_WRAP_MS     the counter wraps this long after the first draw
 * FAKE_GLES_RENDERER    its name
 */
#pragma once

#include <stdint.h>

enum {
    FAKE_GLES_SHOWN = 7
};

int64_t glXSwapBuffersMscOML(void *display, unsigned long drawable, int64_t target_msc,
                             int64_t divisor, int64_t remainder);

/* Programs act on the driver with glHint(one of these, 0). */
enum {
    FAKE_GLES_DISJOINT = 0x10000, /* the counter jumps */
    FAKE_GLES_STALL,              /* no result becomes available any more */
    FAKE_GLES_RESUME,
    FAKE_GLES_LOSE_CONTEXT,
    FAKE_GLES_SIGNAL_IN_SWAP, /* the next swap raises SIGUSR1, and does nothing else */
};

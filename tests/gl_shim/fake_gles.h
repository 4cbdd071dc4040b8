/*
 * A library that plays EGL and an ES driver for a GPU that runs beside the CPU. It draws nothing:
 * a draw takes one microsecond of GPU time for each vertex, and starts after a flush. It ends the
 * process if it is asked for something that its version lacks, or for a result that is not ready,
 * or about a shader, which it compiles in the background.
 *
 * So glDrawArrays(GL_POINTS, 0, N) is N microseconds of GPU work, which uses no core, and so is
 * glMemoryBarrier(N). Asking for a query that has not been flushed flushes. One thread at a time
 * may call the driver.
 *
 * Without a profile a swap never waits. With one, eglSwapInterval picks FIFO (1 or more; 1 is the
 * default) or immediate presents (0), and the program waits for a back buffer. GL has no mailbox.
 *
 * FAKE_PROFILE  waits for a back buffer     also
 * radeonsi      in the next clear or draw   runs commands on a thread; swaps and glGet* wait for it
 * iris          in the next clear or draw
 * nvidia        in the swap, spinning       a fence flushes
 * panfrost      in the swap, asleep         a tiler; asking for a query waits for it
 *
 * FAKE_REFRESH_HZ             60 unless set
 * FAKE_GLES_FRAMES_IN_FLIGHT  a frame is begun once the one this many before it is shown; 2
 * FAKE_GLES_DRAW_CPU_US       the driver's CPU time for each draw, on its thread if it has one
 * FAKE_GLES_LINK_CPU_US       the same for a link, for which the call waits
 * FAKE_GLES_UPLOAD_CPU_US     the CPU time of glTexSubImage2D, on the caller's thread
 * FAKE_GLES_BATCH_DRAWS       it flushes by itself after this many draws, and before it waits
 * FAKE_GLES_COUNTS            at exit it prints its stamps, and the polls that flushed or waited
 *
 * FAKE_GLES_VERSION     the major version, 3 unless set
 * FAKE_GLES_EXTENSIONS  the extension string, EXT_disjoint_timer_query unless set
 * FAKE_GLES_BITS        the width of its counter, 64 unless set
 * FAKE_GLES_WRAP_MS     the counter wraps this long after the first draw
 * FAKE_GLES_RENDERER    its name
 * FAKE_GLES_REFUSES     it refuses to begin the counters of fake_gles_counters.c, with an error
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
    FAKE_GLES_SUSPEND,        /* the counter restarts at 0, with no disjoint event */
};

#include <drawprof.h>
#include <time.h>

#include "cli/doctor/probe/probe.h"

/* Enough for a timer at 100 Hz to give some tens of samples. */
enum {
    FRAMES = 40,
    FRAME_MS = 10
};

static void run_one_frame(void)
{
    DRAWPROF_ZONE("work");
    for (clock_t end = clock() + FRAME_MS * (CLOCKS_PER_SEC / 1000); clock() < end;) {
        /* The clock is a system call, and time in the kernel gets no samples. */
        for (volatile int i = 0; i < 100000; i++)
            continue;
    }
}

/* Zones start the recording, so the sampler is tried without any driver. */
void probe_sampler(void)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        run_one_frame();
        drawprof_frame_mark();
    }
}

/* Times zones of drawprof.h, and the two reads of the cycle counter that they cannot avoid. */
#include <drawprof.h>

#include "tests/bench/workloads/workload.h"

ALWAYS_INLINE void repeat_zones(enum reference_zone reference)
{
    for (int i = (int)parameters.draws; i > 0; i--) {
        if (reference == REFERENCE_NONE) {
            DRAWPROF_ZONE("pipeline lookup");
        } else {
            TIMED(reference, (void)0);
        }
    }
}

static void run_round(void *watch)
{
    DRAWPROF_ZONE("round");
    stopwatch_start(watch);
    parameters.zone == REFERENCE_NONE ? repeat_zones(REFERENCE_NONE)
                                      : repeat_zones(REFERENCE_CYCLES);
    stopwatch_stop(watch);
}

int main(int argc, char **argv)
{
    struct stopwatch watch = {0};
    parameters_read(argc - 2, argv + 2);
    stopwatch_run(&watch, run_round, &watch);
    stopwatch_report(&watch);
    return 0;
}

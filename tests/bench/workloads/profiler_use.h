/* What a profiler takes beside the program's own threads, read from outside it. */
#pragma once

struct profiler_use {
    double cpu_ns;   /* of drawprof's threads, or of perf if that is the parent */
    double wake_ups; /* likewise */
    double bytes;    /* in the file that BENCH_FILE names */
};

struct profiler_use profiler_use_read(void);

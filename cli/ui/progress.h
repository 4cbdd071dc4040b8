/* A percentage on standard error, if that is a terminal and the job takes a while. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct progress {
    const char *activity;
    uint64_t total;
    double next_s;
    bool shown;
};

void progress_init(struct progress *progress, const char *activity, uint64_t total);
void progress_update(struct progress *progress, uint64_t done);
void progress_finish(struct progress *progress);

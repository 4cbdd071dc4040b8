/* All that was collected from a capture, as the layers above read it. */
#pragma once

#include "analysis/model/counters.h"
#include "analysis/model/frame_table.h"
#include "analysis/model/gpu.h"
#include "analysis/model/gpu_detail.h"
#include "analysis/model/recent_waits.h"
#include "analysis/model/samples.h"
#include "analysis/model/thread_activity.h"
#include "analysis/model/thread_labels.h"
#include "analysis/model/zones.h"

struct model {
    const struct profile_options *options;
    const struct run_info *run;
    const struct cpu_profile *cpu;
    const struct frame_table *frames;
    const struct gpu_profile *gpu;
    const struct gpu_detail *detail;
    const struct counters *counters;
    const struct zone_profile *zones;
    const struct samples *samples;
    const struct thread_activity *activity;
    const struct recent_waits *waits;
    const struct outline *outline;
    const struct scopes *scopes;
    struct thread_labels *labels;   /* asking for a label may add it */
    struct resource_budget *budget; /* pays for long searches */
};

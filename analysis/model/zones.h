/* The tree of the zones that a program marked with drawprof.h. Threads share a path's node. */
#pragma once

#include "analysis/model/frame_table.h"
#include "common/capture/records_zone.h"

#define NO_ZONE UINT32_MAX
#define SEVERAL_THREADS UINT32_MAX

struct zone_sum {
    uint64_t count;
    uint64_t innermost_ns;   /* without its children, but with its own API calls */
    uint64_t exact_api_ns;   /* the part of that in exactly timed calls */
    uint64_t sampled_api_ns; /* and in sampled ones, which makes its own time an estimate */
    uint64_t total_ns;       /* with its children; filled by profile_update */
};

struct zone_node {
    const char *name;
    uint32_t parent; /* an earlier index in `nodes`, or NO_ZONE */
    uint32_t depth;  /* 0 at the top */
    uint32_t thread; /* an index in cpu_profile's threads, or SEVERAL_THREADS */
    struct zone_sum sums[SCOPE_COUNT];

    /* The frame in progress. Negative while estimates of API time run ahead of the zone's time. */
    int64_t open_self_ns;
    bool in_open_frame;
    struct spread active_frame_ms; /* over the steady frames in which it ran */
    struct spread frame_self_ms;   /* over all steady frames; filled by profile_update */
};

/* A run of over a millisecond. */
struct long_zone {
    uint32_t thread; /* an index in cpu_profile's threads */
    uint32_t node;
    uint64_t frame; /* in which it ended */
    uint64_t start_ns, duration_ns;
};

/* All zero is empty. */
struct zone_profile {
    ARRAY(struct zone_node) nodes;
    ARRAY(struct long_zone) long_zones; /* of one thread: in the order in which they ended */
    ARRAY(uint32_t) order; /* by profile_update: the used nodes depth first, longest first */

    ARRAY(uint32_t) open_nodes;
    uint64_t frame_count;
    struct map nodes_by_id, nodes_by_name;
    size_t ids_kept;                  /* when those of dead threads were last dropped */
    struct change_list changed_nodes; /* for interval_deltas */
};

/* Takes the kinds of records_zone.h. */
bool zones_add(struct zone_profile *zones, struct cpu_profile *cpu,
               const struct collector_context *context, const struct record *record);

/* Takes the end of each frame, also of one that a gap cuts off. Only steady ones are counted. */
void zones_end_frame(struct zone_profile *zones, bool counted);

void zones_update(struct zone_profile *zones);
void zones_finish(struct zone_profile *zones);

static inline uint64_t zone_sum_self_ns(const struct zone_sum *sum)
{
    return subtract_or_zero(sum->innermost_ns, sum->exact_api_ns + sum->sampled_api_ns);
}

/* "outer/inner". The caller frees it. */
char *zones_path(const struct zone_profile *zones, uint32_t node);

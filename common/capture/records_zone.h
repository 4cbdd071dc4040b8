/* Records about the zones that a program marks with drawprof.h. docs/zones.md has their layout. */
#pragma once

#include "common/capture/codec.h"

enum {
    RECORD_USER_ZONE = RECORD_FIRST_OF_ZONES,
    RECORD_USER_ZONE_SUMS,
    RECORD_LONG_USER_ZONE,
};

enum {
    USER_ZONE_LIMIT = 4096, /* places in one thread's tree, with the root, which is number 0 */
    USER_ZONE_MAX_DEPTH = 64,
    USER_ZONE_NAME_SIZE = 128,
    USER_ZONE_MAX_SUMS = 128,
};

/* Defines a node of a thread's tree, after its parent and before its first use. */
struct user_zone_record {
    uint32_t thread;
    uint32_t zone;
    uint32_t parent;
    const char *name;
};

struct user_zone_sum {
    uint32_t zone;
    uint64_t count;
    uint64_t self_ns;        /* as the innermost zone, outside exactly timed API calls */
    uint64_t api_ns;         /* likewise, inside them */
    uint64_t sampled_api_ns; /* the estimated part of self_ns that light API calls took */
};

/* What a thread's zones added since its last such record. It is part of the next frame and slice.
 */
struct user_zone_sums_record {
    uint32_t thread;
    uint32_t sum_count;
    struct user_zone_sum sums[USER_ZONE_MAX_SUMS];
};

/* One run of a zone that took over a millisecond. */
struct long_user_zone_record {
    uint32_t thread;
    uint32_t zone;
    uint64_t frame; /* in which it ended */
    uint64_t start_ns;
    uint64_t duration_ns;
};

record_coder user_zone_record_code, user_zone_sums_record_code, long_user_zone_record_code;

/* Parses what the kernel says about one GPU client in /proc/self/fdinfo (drm-usage-stats). */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    DRM_NAME_SIZE = 48,
    DRM_MAX_GAUGES = 24
};

/* An engine or a memory region. Values that the driver does not give are NOT_MEASURED. */
struct drm_gauge {
    char name[DRM_NAME_SIZE];
    bool is_memory;
    uint64_t amount;               /* busy nanoseconds so far, or bytes in use */
    bool is_resident;              /* else the bytes are all that is allocated there */
    uint64_t capacity;             /* engines in the group */
    uint64_t cycles, total_cycles; /* for drivers that count busy time in these instead */
};

struct drm_client {
    char driver[DRM_NAME_SIZE];
    uint64_t identity; /* the same for descriptors that share the client */
    size_t gauge_count;
    struct drm_gauge gauges[DRM_MAX_GAUGES];
};

/* False if the text is not that of a DRM client. Lines that make no sense are skipped. */
bool drm_fdinfo_parse(const char *text, struct drm_client *client);

/*
 * How long the engines of a group were busy on average since `before`, which moves up to `now`.
 * NOT_MEASURED if the driver does not say.
 */
uint64_t drm_gauge_advance(struct drm_gauge *before, const struct drm_gauge *now,
                           uint64_t elapsed_ns);

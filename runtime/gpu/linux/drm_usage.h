/* This process's use of the GPU by the kernel's count, where the driver offers one. */
#pragma once

#include "common/capture/records_gpu.h"
#include "runtime/gpu/linux/drm_fdinfo.h"

enum {
    DRM_MAX_CLIENTS = 8
};

/* All zero is the state before the first snapshot. Not thread-safe. */
struct drm_usage {
    uint64_t read_at_ns;
    uint64_t next_search_ns;
    size_t client_count;
    int fds[DRM_MAX_CLIENTS];
    struct drm_client clients[DRM_MAX_CLIENTS];
};

/*
 * Reads the clients under `process`, which is /proc/self, and reports each engine's busy time since
 * the last reading and each region's bytes, summed over the clients.
 */
void drm_usage_read(struct drm_usage *usage, const char *process, uint64_t now_ns,
                    void (*report)(const struct drm_usage_record *record));

/*
 * Reading a capture into a profile, which these functions initialize. A NULL path stands for the
 * newest capture. On failure they say why and exit 1, except those named try_, which return false.
 */
#pragma once

#include "analysis/profile.h"
#include "cli/ui/progress.h"

void capture_load(struct profile *profile, const char *path, const struct profile_options *options);
bool capture_try_load(struct profile *profile, const char *path,
                      const struct profile_options *options);

/* A load that stops after each record, so that the caller sees it. */
struct capture_walk {
    struct profile *profile;
    const char *path; /* for messages */
    struct capture_reader reader;
    struct progress progress;
    struct record record; /* which the profile has just taken */
    uint64_t count;
    bool exits_on_failure, failed;
};

void capture_walk_init(struct capture_walk *walk, struct profile *profile, const char *path,
                       const struct profile_options *options);

/* A later failure of this walk only sets `failed`. */
bool capture_walk_try_init(struct capture_walk *walk, struct profile *profile, const char *path,
                           const struct profile_options *options);

/* False at the end, when it has updated the profile and closed the file. */
bool capture_walk_next(struct capture_walk *walk);

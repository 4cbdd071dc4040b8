/* Loads a capture as capture_load does, but stops after each record so that the caller sees it. */
#pragma once

#include "analysis/profile.h"
#include "cli/ui/progress.h"

struct capture_walk {
    struct profile *profile;
    const char *path;
    struct capture_reader reader;
    struct progress progress;
    struct record record; /* which the profile has just taken */
    uint64_t count;
    bool failed;
};

/* Initializes the profile. `path` may be NULL for the newest. Exits 1 if it is not a capture. */
void capture_walk_init(struct capture_walk *walk, struct profile *profile, const char *path,
                       const struct profile_options *options);

/* False at the end, when it has updated the profile and closed the file. */
bool capture_walk_next(struct capture_walk *walk);

/* Where those exit, these say why and return false. The second also sets `failed`. */
bool capture_walk_try_init(struct capture_walk *walk, struct profile *profile, const char *path,
                           const struct profile_options *options);
bool capture_walk_try_next(struct capture_walk *walk);

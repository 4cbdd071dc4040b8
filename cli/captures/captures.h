/* Finding captures and loading them. */
#pragma once

#include <limits.h>
#include <sys/stat.h>

#include "analysis/profile.h"

struct found_capture {
    char path[PATH_MAX];
    struct stat status;
};

typedef ARRAY(struct found_capture) capture_list;

/* The regular files in `folder`, which ends in a slash, whose names match. Newest first. */
capture_list captures_in(const char *folder, const char *prefix, const char *suffix);

/* Whether it is a regular file that begins as a capture of any version does. */
bool is_capture(const char *path);

/* Reads a capture's first record into `run`, which the caller finishes. False if that fails. */
bool capture_peek(const char *path, struct run_info *run);

/* `path`, or for NULL the newest capture in the default folder. Fails if there is none. */
const char *capture_or_newest(const char *path);

/* Reads capture_or_newest(path) and updates the profile. If it cannot, says why and returns false.
 */
bool capture_try_load(struct profile *profile, const char *path,
                      const struct profile_options *options);

/* Likewise, but exits 1 on failure. */
void capture_load(struct profile *profile, const char *path, const struct profile_options *options);

/* Ends in a usage_error if --from does not come before --to. */
void check_range(const char *command, const struct profile_options *options);

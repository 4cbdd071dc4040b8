/* Finding captures, and telling whose they are. */
#pragma once

#include "common/capture/reader.h"
#include "common/os/file.h"
#include "common/util/array.h"

struct found_capture {
    char path[PATH_MAX];
    struct os_file_status status;
};

typedef ARRAY(struct found_capture) capture_list;

/* The regular files in `folder`, which ends in a slash, whose names match. Newest first. */
capture_list captures_in(const char *folder, const char *prefix, const char *suffix);

static inline bool capture_is_standard_input(const char *path)
{
    return path && path[0] == '-' && !path[1];
}

/* For messages. */
const char *capture_name(const char *path);

/* Ends in a usage_error if reading it would wait for the keyboard. It may be NULL. */
void capture_check_operand(const char *command, const char *path);

/* As capture_reader_open, but it also takes "-". */
enum capture_status capture_open(struct capture_reader *reader, const char *path);

/* Whether it is a regular file that begins as a capture of any version does. */
bool is_capture(const char *path);

struct capture_origin {
    uint32_t pid;
    uint64_t start_unix_ns;
    char run_id[64];
};

/* From the capture's first record. False if that cannot be read. */
bool capture_read_origin(const char *path, struct capture_origin *origin);

/* The newest capture of that process in `folder`, or of any for pid 0. */
bool capture_find_newest(const char *folder, uint32_t pid, char path[PATH_MAX]);

#define NO_CAPTURE_MESSAGE "there is no capture in %s; make one with: drawprof run PROGRAM"

/* `path`, or for NULL the newest capture in the default folder. Fails if there is none. */
const char *capture_or_newest(const char *path);

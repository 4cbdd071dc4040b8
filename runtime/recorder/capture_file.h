/* The capture on disk. A failure costs one message and ends the capture. Writer thread only. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/os/file.h"
#include "common/settings/settings.h"

/* First, on a thread of the program: on ours, getenv could meet the program's setenv. */
void capture_file_read_environment(void);

/* When `drawprof run` began, or without it the recording. */
uint64_t capture_file_run_start_unix_ns(void);

void capture_file_open(const struct settings *settings);

/* Writes all that is in the record queue, less the time of pauses. */
void capture_file_write_queue(void);

struct capture_progress {
    struct os_file_status status; /* when it was created */
    char control_path[PATH_MAX];  /* "" unless it is a regular file, and open */
    uint64_t written_until_ns;
    bool is_paused;
};

const struct capture_progress *capture_file_progress(void);

void capture_file_close(void);

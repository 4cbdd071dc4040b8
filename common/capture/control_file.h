/*
 * How `drawprof control` reaches a recorder: it puts a request beside the capture. The recorder
 * removes that file's name and appends its answer. See docs/capture-format.md.
 */
#pragma once

#include <limits.h>

#include "common/capture/records_run.h"

enum {
    CONTROL_FILE_MAX_SIZE = 1024
};

enum control_action {
    CONTROL_MARK,
    CONTROL_PAUSE,
    CONTROL_RESUME,
    CONTROL_HUD,
    CONTROL_SAVE, /* the recorder only writes what it has; the command makes the copy */
};

struct control_request {
    uint32_t action;
    const char *text; /* of a mark */
};

enum control_outcome {
    CONTROL_DONE,
    CONTROL_ALREADY_SO,
    CONTROL_UNKNOWN_ACTION,
};

struct control_answer {
    uint32_t outcome;
    uint64_t time_ns;
};

/* Named for the process, so that it holds when the capture is renamed. False if it is too long. */
bool control_file_path(char path[PATH_MAX], const char *capture_path,
                       const struct process_record *process);

/* Both return the size. */
size_t control_request_encode(uint8_t bytes[CONTROL_FILE_MAX_SIZE],
                              const struct control_request *request);
size_t control_answer_encode(uint8_t bytes[CONTROL_FILE_MAX_SIZE],
                             const struct control_answer *answer);

/* Both take the whole file, and return false unless their part is all there. */
bool control_request_decode(struct control_request *request, const uint8_t *bytes, size_t size);
bool control_answer_decode(struct control_answer *answer, const uint8_t *bytes, size_t size);

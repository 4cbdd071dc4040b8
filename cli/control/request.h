/* Sends a request to the recorder of a capture, and waits for its answer. */
#pragma once

#include "common/capture/control_file.h"
#include "common/util/text.h"

/* On failure it appends the cause to `problem`, and has taken back a request that was not read. */
bool request_send(const char *capture_path, const struct control_request *request,
                  struct control_answer *answer, struct text *problem);

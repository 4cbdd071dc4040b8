/* Reads the input as a control file, as the recorder and the command each do. */
#include <string.h>

#include "common/capture/control_file.h"
#include "tests/fuzz/fuzz.h"

/* What was understood must come back the same, with an answer behind it. */
static void check_exchange(const struct control_request *request, struct control_answer answer)
{
    uint8_t bytes[2 * CONTROL_FILE_MAX_SIZE];
    size_t size = control_request_encode(bytes, request);
    size += control_answer_encode(bytes + size, &answer);
    REQUIRE(size <= CONTROL_FILE_MAX_SIZE);

    struct control_request same_request;
    struct control_answer same_answer;
    REQUIRE(control_request_decode(&same_request, bytes, size));
    REQUIRE(same_request.action == request->action);
    REQUIRE(strcmp(same_request.text, request->text) == 0);
    REQUIRE(control_answer_decode(&same_answer, bytes, size));
    REQUIRE(same_answer.outcome == answer.outcome && same_answer.time_ns == answer.time_ns);
    REQUIRE(!control_answer_decode(&same_answer, bytes, size - 1));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    size = MIN(size, CONTROL_FILE_MAX_SIZE);
    struct control_request request;
    struct control_answer answer;
    if (!control_answer_decode(&answer, bytes, size))
        answer = (struct control_answer){CONTROL_DONE};
    if (control_request_decode(&request, bytes, size))
        check_exchange(&request, answer);
    return 0;
}

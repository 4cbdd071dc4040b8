/* Records about generated code, from the sampler's range of kinds. */
#pragma once

#include "common/capture/codec.h"

enum {
    RECORD_LATE_NAME = 90
};

/*
 * A name that was learnt after its code may have been sampled. It corrects the samples that come
 * before it in the capture. The code was put in place between the two times.
 */
struct late_name_record {
    uint64_t start;
    uint32_t size;
    uint64_t earliest_ns, latest_ns;
    const char *name;
};

record_coder late_name_record_code;

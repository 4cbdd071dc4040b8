/*
 * Which calls in Windows code lead to which functions, for judging a stack that was read late. All
 * zero is empty. One thread only.
 */
#pragma once

#include "common/util/map.h"
#include "sampler/unwind/code_cache.h"

struct known_calls {
    struct map pairs;
};

/* All three are addresses in memory. */
struct windows_call {
    uintptr_t return_address; /* 0 for the call that starts a thread */
    uintptr_t function;       /* the callee's start */
    uintptr_t position;       /* where the callee has got to */
};

enum call_evidence {
    CALL_IMPOSSIBLE,
    CALL_POSSIBLE, /* through a pointer, which may have led anywhere */
    CALL_KNOWN,    /* the code says so, or it has been seen */
};

void known_calls_add(struct known_calls *calls, struct windows_call call);
bool known_calls_has(const struct known_calls *calls, struct windows_call call);

/* `image` is the base of the image that the return address lies in. */
enum call_evidence known_calls_judge(struct known_calls *calls, struct code_cache *code,
                                     struct windows_call call, uintptr_t image);

void known_calls_finish(struct known_calls *calls);

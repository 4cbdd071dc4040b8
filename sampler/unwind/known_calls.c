#include "sampler/unwind/known_calls.h"

#include <string.h>

#include "common/util/macros.h"
#include "sampler/unwind/pe_image.h"

enum {
    MAX_PAIRS = 30000,
    UNLISTED_FUNCTION_SIZE = 32,
    JUMP_SIZE = 5,
};

static uint64_t key_of(struct windows_call call)
{
    return call.return_address * UINT64_C(0x9e3779b97f4a7c15) + call.function;
}

void known_calls_add(struct known_calls *calls, struct windows_call call)
{
    if (calls->pairs.count == MAX_PAIRS)
        map_clear(&calls->pairs);
    map_insert(&calls->pairs, key_of(call));
}

bool known_calls_has(const struct known_calls *calls, struct windows_call call)
{
    return map_find(&calls->pairs, key_of(call));
}

/* The start of a function that its image does not list may be taken for an earlier one's. */
static bool enters(uintptr_t destination, struct windows_call call)
{
    return destination >= call.function && destination <= call.position;
}

/* Windows has a prefix on the indirect jumps that leave a function, except in import thunks. */
static bool is_indirect_tail_call(const uint8_t code[JUMP_SIZE])
{
    return (code[0] == 0xff && code[1] == 0x25) ||
           ((code[0] & 0xf8) == 0x48 && code[1] == 0xff && (code[2] >> 3 & 7) == 4);
}

static enum call_evidence judge_tail_calls(struct code_cache *code, uintptr_t start,
                                           struct windows_call call, uintptr_t image)
{
    size_t size = pe_image_function_size(image, start - image), available;
    const uint8_t *bytes = code_cache_read(code, start, &available);
    enum call_evidence evidence = CALL_IMPOSSIBLE;
    for (size_t i = 0; i < (size ? size : UNLISTED_FUNCTION_SIZE) && i + JUMP_SIZE <= available;
         i++) {
        int32_t distance;
        memcpy(&distance, bytes + i + 1, sizeof distance);
        if ((bytes[i] == 0xe9 && enters(start + i + JUMP_SIZE + (uintptr_t)distance, call)) ||
            (bytes[i] == 0xeb && start + i + 2 + (uintptr_t)(int8_t)bytes[i + 1] == call.function))
            return CALL_KNOWN;
        if (is_indirect_tail_call(bytes + i))
            evidence = CALL_POSSIBLE;
    }
    return evidence;
}

enum call_evidence known_calls_judge(struct known_calls *calls, struct code_cache *code,
                                     struct windows_call call, uintptr_t image)
{
    if (known_calls_has(calls, call))
        return CALL_KNOWN;
    uintptr_t destination;
    enum call_kind kind = code_cache_call_before(code, call.return_address, &destination);
    if (kind != CALL_DIRECT)
        return kind == CALL_INDIRECT ? CALL_POSSIBLE : CALL_IMPOSSIBLE;
    enum call_evidence evidence =
        enters(destination, call) ? CALL_KNOWN : judge_tail_calls(code, destination, call, image);
    if (evidence == CALL_KNOWN)
        known_calls_add(calls, call);
    return evidence;
}

void known_calls_finish(struct known_calls *calls)
{
    map_finish(&calls->pairs);
}

#include "sampler/unwind/code_cache.h"

#include <string.h>

#include "common/util/hash.h"
#include "common/util/macros.h"
#include "sampler/unwind/safe_read.h"

void code_cache_clear(struct code_cache *cache)
{
    memset(cache->calls, 0, sizeof cache->calls);
    for (size_t i = 0; i < CODE_CACHE_WINDOWS; i++)
        cache->windows[i].start = cache->windows[i].size = 0;
}

enum call_kind code_cache_call_before(struct code_cache *cache, uintptr_t return_address,
                                      uintptr_t *target)
{
    __auto_type call = &cache->calls[hash_spread(return_address) % CODE_CACHE_CALLS];
    if (call->return_address != return_address) {
        uint8_t code[CALL_MAX_SIZE];
        call->return_address = return_address;
        call->kind = memory_read_all(return_address - sizeof code, code, sizeof code)
                         ? arch_call_before(code, &call->distance)
                         : CALL_NONE;
    }
    *target = return_address + (uintptr_t)call->distance;
    return call->kind;
}

const uint8_t *code_cache_read(struct code_cache *cache, uintptr_t address, size_t *size)
{
    size_t offset = address % CODE_WINDOW_STEP;
    __auto_type window = &cache->windows[hash_spread(address - offset) % CODE_CACHE_WINDOWS];
    if (window->start != address - offset) {
        window->start = address - offset;
        window->size = memory_read(window->start, window->bytes, sizeof window->bytes);
    }
    *size = (size_t)subtract_or_zero(window->size, offset);
    return window->bytes + offset;
}

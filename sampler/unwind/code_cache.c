#include "sampler/unwind/code_cache.h"

#include <string.h>

#include "common/util/hash.h"
#include "common/util/macros.h"
#include "sampler/unwind/safe_read.h"

void code_cache_clear(struct code_cache *cache)
{
    memset(cache->calls, 0, sizeof cache->calls);
    for (size_t i = 0; i < CODE_CACHE_CHUNKS; i++)
        cache->chunks[i].start = cache->chunks[i].size = 0;
}

enum call_kind code_cache_call_before(struct code_cache *cache, uintptr_t return_address,
                                      uintptr_t *destination)
{
    __auto_type call = &cache->calls[hash_spread(return_address) % CODE_CACHE_CALLS];
    if (call->return_address != return_address) {
        uint8_t code[CALL_MAX_SIZE];
        call->return_address = return_address;
        call->kind = safe_read_all(return_address - sizeof code, code, sizeof code)
                         ? arch_call_before(code, &call->distance)
                         : CALL_NONE;
    }
    *destination = return_address + (uintptr_t)call->distance;
    return call->kind;
}

const uint8_t *code_cache_read(struct code_cache *cache, uintptr_t address, size_t *size)
{
    size_t offset = address % CODE_CHUNK_STEP;
    __auto_type chunk = &cache->chunks[hash_spread(address - offset) % CODE_CACHE_CHUNKS];
    if (chunk->start != address - offset) {
        chunk->start = address - offset;
        chunk->size = safe_read(chunk->start, chunk->bytes, sizeof chunk->bytes);
    }
    *size = (size_t)subtract_or_zero(chunk->size, offset);
    return chunk->bytes + offset;
}

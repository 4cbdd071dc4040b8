/*
 * Remembers code that the unwinder has read, since each read is a system call. Code may have
 * changed meanwhile, so it serves only guesses that are checked. All zero is empty. One thread
 * only.
 */
#pragma once

#include "sampler/unwind/arch.h"

enum {
    CODE_CACHE_CALLS = 2048,
    CODE_CACHE_CHUNKS = 8,
    CODE_CHUNK_STEP = 4096,
    CODE_CHUNK_SIZE = 3 * CODE_CHUNK_STEP,
};

struct code_cache {
    struct {
        uintptr_t return_address;
        int32_t distance;
        enum call_kind kind;
    } calls[CODE_CACHE_CALLS];
    struct {
        uintptr_t start;
        size_t size;
        uint8_t bytes[CODE_CHUNK_SIZE];
    } chunks[CODE_CACHE_CHUNKS];
};

void code_cache_clear(struct code_cache *cache);

/* Whether a call ends at this address, and where a direct one goes. */
enum call_kind code_cache_call_before(struct code_cache *cache, uintptr_t return_address,
                                      uintptr_t *destination);

/* Some kilobytes of code from this address on. They hold until the next call. */
const uint8_t *code_cache_read(struct code_cache *cache, uintptr_t address, size_t *size);

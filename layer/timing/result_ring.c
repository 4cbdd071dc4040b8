#include "layer/timing/result_ring.h"

#include <string.h>

#include "layer/dispatch/device.h"

enum {
    WORDS_FOR_PASSES = 128 * 1024,
    WORDS_FOR_DRAWS = 1024 * 1024
};

uint32_t result_ring_take(struct result_ring *ring, struct device *device, uint32_t words)
{
    if (!ring->size) {
        uint32_t size = device->times_draws ? WORDS_FOR_DRAWS : WORDS_FOR_PASSES;
        if (!host_buffer_init(&ring->buffer, device, size * sizeof(uint64_t)))
            return NO_ROOM;
        /* Touched now, the process's memory does not creep up as the ring goes round. */
        memset(ring->buffer.bytes, 0, size * sizeof(uint64_t));
        ring->size = size;
    }

    uint32_t index = ring->taken % ring->size;
    uint32_t skipped = words > ring->size - index ? ring->size - index : 0;
    uint64_t oldest = ring->freed == ring->taken ? ring->taken + skipped : ring->freed;
    if (ring->taken + skipped + words - oldest > ring->size)
        return NO_ROOM;
    ring->freed = oldest;
    ring->taken += skipped + words;
    return skipped ? 0 : index;
}

uint64_t result_ring_new_mark(struct result_ring *ring)
{
    /* The top bit sets it apart from counts, and from the timestamps of a narrow counter. */
    uint64_t half = ++ring->marks | UINT32_C(1) << 31;
    return half << 32 | half;
}

bool result_ring_is_filling(const struct result_ring *ring)
{
    return ring->taken - ring->freed > ring->size / 32;
}

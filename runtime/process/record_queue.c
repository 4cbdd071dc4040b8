#include "runtime/process/record_queue.h"

#include <stdatomic.h>

#include "common/capture/encode.h"
#include "common/os/lock.h"
#include "common/util/array.h"
#include "runtime/process/process.h"

enum {
    BUFFER_SIZE = 2 << 20,
    KEPT_FOR_DEFINITIONS = BUFFER_SIZE / 4,
    OVERFLOW_LIMIT = 16 << 20, /* three times what all names together can take */
};

typedef ARRAY(uint8_t) byte_array;

/* One buffer fills while the writer empties the other. Only pages that are used take memory. */
static uint8_t buffers[2][BUFFER_SIZE];
static os_mutex lock = OS_MUTEX_INIT;
static unsigned filling;
static size_t filled;
static byte_array overflow;
static _Atomic uint64_t dropped;
static atomic_bool wants_renumbering;

static bool overflow_locked(uint32_t kind, record_coder *coder, const void *record)
{
    if (overflow.count >= OVERFLOW_LIMIT ||
        !ARRAY_RESERVE(&overflow, overflow.count + CAPTURE_MAX_ENCODED_SIZE))
        return false;
    size_t size = capture_encode(overflow.items + overflow.count, CAPTURE_MAX_ENCODED_SIZE, kind,
                                 coder, record);
    overflow.count += size;
    return size > 0;
}

static bool send_within(size_t limit, bool may_overflow, uint32_t kind, record_coder *coder,
                        const void *record)
{
    if (recording_has_ended())
        return false;

    os_mutex_lock(&lock);
    size_t size = capture_encode(buffers[filling] + filled, subtract_or_zero(limit, filled), kind,
                                 coder, record);
    filled += size;
    bool sent = size > 0 || (may_overflow && overflow_locked(kind, coder, record));
    os_mutex_unlock(&lock);

    if (!sent)
        atomic_fetch_add_explicit(&dropped, 1, memory_order_relaxed);
    return sent;
}

bool record_queue_send(uint32_t kind, record_coder *coder, const void *record)
{
    return send_within(BUFFER_SIZE - KEPT_FOR_DEFINITIONS, false, kind, coder, record);
}

bool record_queue_send_definition(uint32_t kind, record_coder *coder, const void *record)
{
    return send_within(BUFFER_SIZE, false, kind, coder, record);
}

void record_queue_send_once(uint32_t kind, record_coder *coder, const void *record)
{
    send_within(BUFFER_SIZE, true, kind, coder, record);
}

void record_queue_drain(void (*write)(const uint8_t *bytes, size_t size))
{
    os_mutex_lock(&lock);
    const uint8_t *bytes = buffers[filling];
    size_t size = filled;
    byte_array extra = overflow;
    filling ^= 1;
    filled = 0;
    overflow = (byte_array){0};
    os_mutex_unlock(&lock);

    write(bytes, size);
    if (extra.count > 0)
        write(extra.items, extra.count);
    ARRAY_FINISH(&extra);
}

void record_queue_ask_renumbering(void)
{
    atomic_store_explicit(&wants_renumbering, true, memory_order_relaxed);
}

bool record_queue_take_renumbering(void)
{
    return atomic_exchange_explicit(&wants_renumbering, false, memory_order_relaxed);
}

uint64_t record_queue_take_dropped(void)
{
    return atomic_exchange_explicit(&dropped, 0, memory_order_relaxed);
}

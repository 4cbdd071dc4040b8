#include "runtime/process/record_queue.h"

#include <pthread.h>

#include "common/capture/encode.h"
#include "runtime/process/self_stats.h"
#include "runtime/recorder/recorder.h"

enum {
    BUFFER_SIZE = 2 << 20,
    KEPT_FOR_DEFINITIONS = BUFFER_SIZE / 4
};

/* One buffer fills while the writer empties the other. Only pages that are used take memory. */
static uint8_t buffers[2][BUFFER_SIZE];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned filling;
static size_t filled;

static bool send_within(size_t limit, uint32_t kind, record_coder *coder, const void *record)
{
    if (recorder_has_ended())
        return false;

    pthread_mutex_lock(&lock);
    size_t size = capture_encode(buffers[filling] + filled, subtract_or_zero(limit, filled), kind,
                                 coder, record);
    filled += size;
    pthread_mutex_unlock(&lock);

    if (size == 0)
        tally_drop(DROP_RECORDS, 1);
    return size > 0;
}

bool outbox_send(uint32_t kind, record_coder *coder, const void *record)
{
    return send_within(BUFFER_SIZE - KEPT_FOR_DEFINITIONS, kind, coder, record);
}

bool outbox_send_definition(uint32_t kind, record_coder *coder, const void *record)
{
    return send_within(BUFFER_SIZE, kind, coder, record);
}

size_t outbox_take(const uint8_t **bytes)
{
    pthread_mutex_lock(&lock);
    size_t size = filled;
    *bytes = buffers[filling];
    filling ^= 1;
    filled = 0;
    pthread_mutex_unlock(&lock);
    return size;
}

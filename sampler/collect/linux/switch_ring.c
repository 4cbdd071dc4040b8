#include "sampler/collect/linux/switch_ring.h"

#include <string.h>

#include "common/os/clock.h"

enum {
    RING_SIZE = 32 << 10, /* a thousand times off the core and back */
    LARGEST_WRITE = 128,  /* a record, with the one that tells of a loss before it */
};

bool switch_ring_open(struct switch_ring *ring, pid_t tid)
{
    struct perf_event_attr attributes = {
        .config = PERF_COUNT_SW_DUMMY,
        .sample_type = PERF_SAMPLE_TIME,
        .sample_id_all = true,
        .exclude_kernel = true,
        .context_switch = true,
        .task = true, /* a thread's last switch has no record, but its exit has */
    };
    ring->has_gap = true;
    return perf_buffer_open(&ring->buffer, tid, attributes, RING_SIZE);
}

void switch_ring_close(struct switch_ring *ring)
{
    perf_buffer_close(&ring->buffer);
}

/* Records are made of whole words, so a word never wraps around the end. */
static void read_word(const struct perf_buffer *buffer, uint64_t position, void *word)
{
    memcpy(word, buffer->data + (position & (buffer->size - 1)), sizeof(uint64_t));
}

/*
 * Frees what was read. The kernel tells of a loss only with its next record, which a thread that
 * has gone to sleep never causes, so a ring that has been full counts as one.
 */
static void release(struct switch_ring *ring)
{
    struct perf_buffer *buffer = &ring->buffer;
    uint64_t tail = *buffer->tail;
    if (tail == buffer->position)
        return;
    __atomic_store_n(buffer->tail, buffer->position, __ATOMIC_SEQ_CST);
    ring->has_gap =
        __atomic_load_n(buffer->head, __ATOMIC_SEQ_CST) - tail + LARGEST_WRITE > buffer->size;
}

static bool parse(struct perf_event_header header, enum switch_kind *kind)
{
    if (header.type == PERF_RECORD_LOST)
        *kind = SWITCH_GAP;
    else if (header.type == PERF_RECORD_EXIT)
        *kind = SWITCH_EXIT;
    else if (header.type != PERF_RECORD_SWITCH)
        return false;
    else if (!(header.misc & PERF_RECORD_MISC_SWITCH_OUT))
        *kind = SWITCH_IN;
    else if (header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT)
        *kind = SWITCH_OUT_PREEMPTED;
    else
        *kind = SWITCH_OUT_BLOCKED;
    return true;
}

bool switch_ring_next(struct switch_ring *ring, struct context_switch *change)
{
    struct perf_buffer *buffer = &ring->buffer;
    if (!buffer->control)
        return false;

    /* The tail stays until the ring is empty, so one drain reads a ringful at most. */
    while (!ring->has_gap && __atomic_load_n(buffer->head, __ATOMIC_ACQUIRE) != buffer->position) {
        struct perf_event_header header;
        read_word(buffer, buffer->position, &header);
        ring->has_gap = header.size < sizeof header;
        buffer->position += header.size;
        if (!ring->has_gap && parse(header, &change->kind)) {
            read_word(buffer, buffer->position - sizeof change->time_ns, &change->time_ns);
            return true;
        }
    }
    if (!ring->has_gap)
        release(ring);
    if (!ring->has_gap)
        return false;

    ring->has_gap = false;
    buffer->position = __atomic_load_n(buffer->head, __ATOMIC_ACQUIRE);
    __atomic_store_n(buffer->tail, buffer->position, __ATOMIC_RELEASE);
    *change = (struct context_switch){SWITCH_GAP, os_monotonic_ns()};
    return true;
}

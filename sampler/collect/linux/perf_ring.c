#include "sampler/collect/linux/perf_ring.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/util/macros.h"
#include "sampler/unwind/linux/kernel_abi.h"

enum {
    MAX_RECORD_SIZE = 65536,
    RECORD_OVERHEAD = 512, /* the header, the time and the registers */
};

static struct perf_event_attr sampling_event(uint64_t period_ns, size_t stack_size)
{
    return (struct perf_event_attr){
        .config = PERF_COUNT_SW_TASK_CLOCK,
        .sample_period = period_ns,
        .sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
        .sample_regs_user = kernel_abi.perf_register_mask,
        .sample_stack_user = (uint32_t)stack_size & ~7u,
    };
}

int perf_probe(void)
{
    int fd = perf_event_open_for(0, sampling_event(NS_PER_S, 1024));
    if (fd < 0)
        return errno;
    close(fd);
    return 0;
}

bool perf_ring_open(struct perf_ring *ring, pid_t tid, uint64_t period_ns, size_t size,
                    size_t stack_size)
{
    *ring = (struct perf_ring){.record_size = stack_size + RECORD_OVERHEAD, .period_ns = period_ns};
    return perf_buffer_open(&ring->buffer, tid, sampling_event(period_ns, stack_size), size);
}

void perf_ring_close(struct perf_ring *ring)
{
    perf_buffer_close(&ring->buffer);
    *ring = (struct perf_ring){0};
}

/* TIME ABI REGISTERS... STACK_SIZE STACK... USED_SIZE, in words of eight bytes. */
static bool parse_sample(const uint64_t *words, size_t count, struct stack_snapshot *snapshot)
{
    size_t stack_index = 3 + (size_t)__builtin_popcountll(kernel_abi.perf_register_mask);
    if (count < stack_index || words[1] == PERF_SAMPLE_REGS_ABI_NONE)
        return false;
    snapshot->time_ns = words[0];
    snapshot->has_open_call = false;
    registers_from_perf(&snapshot->registers, words + 2);

    uint64_t stack_size = words[stack_index - 1];
    bool has_stack = stack_size && stack_size / 8 < count - stack_index;
    snapshot->stack = (struct stack_memory){
        .base = snapshot->registers.values[arch.stack_pointer],
        .bytes = (const uint8_t *)(words + stack_index),
        .size = has_stack ? (size_t)MIN(words[stack_index + stack_size / 8], stack_size) : 0,
    };
    return true;
}

bool perf_ring_next(struct perf_ring *ring, struct stack_snapshot *snapshot)
{
    static uint64_t scratch[MAX_RECORD_SIZE / 8]; /* for a record that wraps around the end */
    struct perf_buffer *buffer = &ring->buffer;
    for (;;) {
        /* Only now is the last record given back, since the unwinder read it where it lies. */
        uint64_t head = __atomic_load_n(buffer->head, __ATOMIC_ACQUIRE);
        ring->has_gap |= head - *buffer->tail + ring->record_size > buffer->size;
        if (*buffer->tail != buffer->position)
            __atomic_store_n(buffer->tail, buffer->position, __ATOMIC_RELEASE);
        if (buffer->position == head)
            return false;

        size_t start = (size_t)buffer->position & (buffer->size - 1);
        const uint64_t *words = (const uint64_t *)(buffer->data + start);
        struct perf_event_header header;
        memcpy(&header, words, sizeof header);
        buffer->position = header.size >= sizeof header ? buffer->position + header.size : head;
        ring->has_gap |= header.type == PERF_RECORD_THROTTLE || header.type == PERF_RECORD_LOST;
        if (header.type != PERF_RECORD_SAMPLE || header.size < sizeof header)
            continue;

        if (start + header.size > buffer->size) {
            size_t first = buffer->size - start;
            memcpy((uint8_t *)scratch + first, buffer->data, header.size - first);
            words = memcpy(scratch, words, first);
        }
        snapshot->weight_ns = ring->period_ns;
        if (parse_sample(words + 1, header.size / 8 - 1, snapshot))
            return true;
    }
}

/*
 * The memory in which the kernel writes a perf event's records. The mapping keeps the event alive,
 * so it holds no file descriptor. All zero is a closed buffer.
 */
#pragma once

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* On i386 the kernel's header does not promise the alignment that atomic access needs. */
typedef uint64_t ring_position __attribute__((aligned(8)));

struct perf_buffer {
    struct perf_event_mmap_page *control;
    ring_position *head, *tail;
    const uint8_t *data;
    size_t size;
    uint64_t position; /* of the next record to read */
};

/* A software event of one thread, on CLOCK_MONOTONIC. Returns its descriptor, or -1 with errno. */
int perf_event_open_for(pid_t tid, struct perf_event_attr attributes);

/* `size` is a power of two. If false, errno is EPERM where the memory cannot be locked. */
bool perf_buffer_map(struct perf_buffer *buffer, int fd, size_t size);

/* Likewise, for a new event. */
bool perf_buffer_open(struct perf_buffer *buffer, pid_t tid, struct perf_event_attr attributes,
                      size_t size);
void perf_buffer_close(struct perf_buffer *buffer);

static inline uint64_t perf_buffer_unread(const struct perf_buffer *buffer)
{
    return buffer->control ? __atomic_load_n(buffer->head, __ATOMIC_RELAXED) - buffer->position : 0;
}

static inline bool perf_buffer_is_crowded(const struct perf_buffer *buffer)
{
    return perf_buffer_unread(buffer) > buffer->size / 3 * 2;
}

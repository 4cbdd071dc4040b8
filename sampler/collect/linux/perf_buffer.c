#include "sampler/collect/linux/perf_buffer.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "common/util/macros.h"

int perf_event_open_for(pid_t tid, struct perf_event_attr attributes)
{
    attributes.size = sizeof attributes;
    attributes.type = PERF_TYPE_SOFTWARE;
    attributes.exclude_hv = true;
    attributes.use_clockid = true;
    attributes.clockid = CLOCK_MONOTONIC;
    /* Nobody waits on the ring, and each wake-up would cost the thread another interrupt. */
    attributes.watermark = true;
    attributes.wakeup_watermark = UINT32_MAX;
    return (int)syscall(SYS_perf_event_open, &attributes, tid, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

bool perf_buffer_map(struct perf_buffer *buffer, int fd, size_t size)
{
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    size = MAX(size, page_size);
    uint8_t *pages = mmap(NULL, page_size + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (pages == MAP_FAILED)
        return false;
    *buffer = (struct perf_buffer){
        .control = (struct perf_event_mmap_page *)pages, .data = pages + page_size, .size = size};
    buffer->head = (ring_position *)&buffer->control->data_head;
    buffer->tail = (ring_position *)&buffer->control->data_tail;
    return true;
}

bool perf_buffer_open(struct perf_buffer *buffer, pid_t tid, struct perf_event_attr attributes,
                      size_t size)
{
    int fd = perf_event_open_for(tid, attributes);
    if (fd < 0)
        return false;
    bool is_mapped = perf_buffer_map(buffer, fd, size);
    int cause = errno;
    close(fd);
    errno = cause;
    return is_mapped;
}

void perf_buffer_close(struct perf_buffer *buffer)
{
    if (buffer->control)
        munmap(buffer->control, (size_t)(buffer->data - (uint8_t *)buffer->control) + buffer->size);
    *buffer = (struct perf_buffer){0};
}

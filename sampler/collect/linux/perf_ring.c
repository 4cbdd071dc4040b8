#include "sampler/collect/linux/perf_ring.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/util/macros.h"
#include "sampler/collect/fault_credit.h"
#include "sampler/unwind/linux/kernel_abi.h"

enum {
    MAX_RECORD_SIZE = 65536,
    RECORD_OVERHEAD = 512, /* the header, the time and the registers */
};

/* The words of a sample. STACK_SIZE, STACK... and USED_SIZE follow the registers. */
enum {
    WORD_TIME,
    WORD_EVENT_ID,
    WORD_EVENT_COUNT,
    WORD_ABI,
    WORD_REGISTERS,
};

static bool kernel_is_denied;

static struct perf_event_attr sampling_event(uint64_t period_ns, size_t stack_size)
{
    return (struct perf_event_attr){
        .config = PERF_COUNT_SW_TASK_CLOCK,
        .sample_period = period_ns,
        .sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_READ |
                       PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
        .exclude_kernel = true,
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

/* A program may give up its privileges at any time. */
static int open_clock(pid_t tid, struct perf_event_attr clock)
{
    if (!kernel_is_denied) {
        clock.exclude_kernel = false;
        int fd = perf_event_open_for(tid, clock);
        if (fd >= 0 || (errno != EACCES && errno != EPERM))
            return fd;
        kernel_is_denied = true;
    }
    clock.exclude_kernel = true;
    return perf_event_open_for(tid, clock);
}

static uint64_t fault_frequency(uint64_t period_ns)
{
    return MAX(NS_PER_S / (TICKS_PER_FAULT_SAMPLE * period_ns), 1);
}

/* At a frequency, which the kernel keeps by skipping more faults the faster they come. */
static void add_faults(struct perf_ring *ring, pid_t tid, struct perf_event_attr event, int ring_fd)
{
    event.config = PERF_COUNT_SW_PAGE_FAULTS;
    event.freq = true;
    event.sample_freq = fault_frequency(ring->period_ns);
    int fd = perf_event_open_for(tid, event);
    if (fd < 0)
        return;
    ring->faults_fd = fd;
    ring->has_faults = ioctl(fd, PERF_EVENT_IOC_ID, &ring->faults_id) == 0 &&
                       ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring_fd) == 0;
    if (!ring->has_faults)
        close(fd);
}

bool perf_ring_open(struct perf_ring *ring, pid_t tid, uint64_t period_ns, size_t size,
                    size_t stack_size, bool may_keep_file)
{
    struct perf_event_attr event = sampling_event(period_ns, stack_size);
    int fd = open_clock(tid, event);
    if (fd < 0)
        return false;
    *ring = (struct perf_ring){.record_size = stack_size + RECORD_OVERHEAD,
                               .period_ns = period_ns,
                               .sees_kernel = !kernel_is_denied};
    bool is_mapped = perf_buffer_map(&ring->buffer, fd, size);
    int cause = errno;
    if (is_mapped && !ring->sees_kernel && may_keep_file)
        add_faults(ring, tid, event, fd);
    ring->has_clock_fd = is_mapped && may_keep_file;
    ring->clock_fd = fd;
    if (!ring->has_clock_fd)
        close(fd);
    errno = cause;
    return is_mapped;
}

void perf_ring_close(struct perf_ring *ring)
{
    if (ring->has_faults)
        close(ring->faults_fd);
    if (ring->has_clock_fd)
        close(ring->clock_fd);
    perf_buffer_close(&ring->buffer);
    *ring = (struct perf_ring){0};
}

/* The kernel begins a whole new period, so the part of the old one that has passed is carried. */
void perf_ring_set_period(struct perf_ring *ring, uint64_t period_ns)
{
    if (period_ns == ring->period_ns || !ring->has_clock_fd ||
        ioctl(ring->clock_fd, PERF_EVENT_IOC_PERIOD, &period_ns) != 0)
        return;
    ring->carried_ns = MIN(ring->carried_ns + ring->period_ns, 2 * MAX(ring->period_ns, period_ns));
    ring->period_ns = period_ns;

    /* For an event with a frequency, the same request sets that. */
    uint64_t frequency = fault_frequency(period_ns);
    if (ring->has_faults)
        ioctl(ring->faults_fd, PERF_EVENT_IOC_PERIOD, &frequency);
}

static bool parse_sample(const uint64_t *words, size_t count, struct stack_snapshot *snapshot)
{
    size_t stack_index =
        WORD_REGISTERS + 1 + (size_t)__builtin_popcountll(kernel_abi.perf_register_mask);
    if (count < stack_index || words[WORD_ABI] == PERF_SAMPLE_REGS_ABI_NONE)
        return false;
    *snapshot = (struct stack_snapshot){words[WORD_TIME]};
    registers_from_perf(&snapshot->registers, words + WORD_REGISTERS);

    uint64_t stack_size = words[stack_index - 1];
    bool has_stack = stack_size && stack_size / 8 < count - stack_index;
    snapshot->stack = (struct stack_memory){
        .base = snapshot->registers.values[arch.stack_pointer],
        .bytes = (const uint8_t *)(words + stack_index),
        .size = has_stack ? (size_t)MIN(words[stack_index + stack_size / 8], stack_size) : 0,
    };
    return true;
}

static void weigh_sample(struct perf_ring *ring, struct perf_event_header header,
                         const uint64_t *words, struct stack_snapshot *snapshot)
{
    uint64_t count = words[WORD_EVENT_COUNT];
    if (ring->has_faults && words[WORD_EVENT_ID] == ring->faults_id) {
        snapshot->kind = SNAPSHOT_FAULT;
        snapshot->fault_count = count - ring->fault_count;
        ring->fault_count = count;
        return;
    }
    bool in_kernel = (header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
    snapshot->kind = in_kernel ? SNAPSHOT_KERNEL : SNAPSHOT_USER;
    uint64_t elapsed_ns = count - ring->clock_ns;
    uint64_t carried_ns = MIN(ring->carried_ns, subtract_or_zero(elapsed_ns, ring->period_ns));
    snapshot->weight_ns = ring->period_ns + carried_ns;
    ring->carried_ns = 0;

    /* The clock ticks in the kernel too, but gives no sample there. */
    uint64_t ticks = (elapsed_ns - carried_ns + ring->period_ns / 2) / ring->period_ns;
    if (!ring->sees_kernel && !ring->has_gap)
        snapshot->skipped_ns = subtract_or_zero(ticks, 1) * ring->period_ns;
    ring->clock_ns = count;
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
        if (parse_sample(words + 1, header.size / 8 - 1, snapshot)) {
            weigh_sample(ring, header, words + 1, snapshot);
            return true;
        }
    }
}

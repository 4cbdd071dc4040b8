#include "sampler/collect/linux/signal_stack.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/os/clock.h"
#include "common/os/linux/mappings.h"
#include "common/os/linux/procfs.h"
#include "common/os/memory.h"
#include "common/util/array.h"

/* Only the pages that are used take memory, but 32 bits have few addresses to spare. */
#define MB ((size_t)1 << 20)
#define IS_32_BIT (sizeof(void *) == 4)
#define SMALLEST_SIZE ((IS_32_BIT ? 1 : 8) * MB) /* a fiber's stack may exceed its thread's */
#define LARGEST_SIZE ((IS_32_BIT ? 64 : 1024) * MB)
#define ROOM_FOR_ALL (IS_32_BIT ? 256 * MB : SIZE_MAX)

enum {
    GUARD_SIZE = 65536
};

static size_t total_size;

struct address_range {
    uintptr_t start, end;
};

/* Reading them takes milliseconds in a process with many threads, which then start in crowds. */
static ARRAY(struct address_range) large_mappings;
static uint64_t mappings_read_ns;

static void read_large_mappings(void)
{
    mappings_read_ns = os_monotonic_ns();
    large_mappings.count = 0;
    char *maps = procfs_read_whole("/proc/thread-self/maps"), *lines = maps;
    for (struct mapping mapping; mappings_take_next(&lines, &mapping);) {
        if (mapping.end - mapping.start > SMALLEST_SIZE)
            (void)ARRAY_PUSH(&large_mappings, (struct address_range){mapping.start, mapping.end});
    }
    free(maps);
}

/* glibc keeps a thread's list of robust mutexes at the top of its stack, and the kernel knows it.
 */
static uint64_t size_of_own_stack(pid_t tid, uint64_t found_ns)
{
    uintptr_t list;
    size_t list_size;
    if (tid == getpid() || syscall(SYS_get_robust_list, tid, &list, &list_size) != 0) {
        /* The first thread's grows up to this limit, which is also the default for the others. */
        struct rlimit limit = {0};
        getrlimit(RLIMIT_STACK, &limit);
        return limit.rlim_cur;
    }
    if (mappings_read_ns <= found_ns)
        read_large_mappings();
    ARRAY_FOR_EACH (mapping, &large_mappings) {
        if (list >= mapping->start && list < mapping->end)
            return mapping->end - mapping->start;
    }
    return SMALLEST_SIZE;
}

bool signal_stack_init(stack_t *stack, pid_t tid, uint64_t found_ns)
{
    uint64_t wanted = size_of_own_stack(tid, found_ns);
    size_t size = (size_t)MIN(MAX(wanted, SMALLEST_SIZE), LARGEST_SIZE);
    size += -size % GUARD_SIZE;
    uint8_t *pages =
        size <= ROOM_FOR_ALL - total_size ? os_memory_reserve(GUARD_SIZE + size) : NULL;
    if (!pages)
        return false;
    mprotect(pages, GUARD_SIZE, PROT_NONE);
    total_size += size;
    *stack = (stack_t){.ss_sp = pages + GUARD_SIZE, .ss_size = size};
    return true;
}

void signal_stack_finish(const stack_t *stack)
{
    total_size -= stack->ss_size;
    os_memory_release((uint8_t *)stack->ss_sp - GUARD_SIZE, GUARD_SIZE + stack->ss_size);
}

bool signal_stacks_are_scarce(void)
{
    return total_size >= ROOM_FOR_ALL / 4;
}

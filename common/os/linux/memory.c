#include "common/os/memory.h"

#include <sys/mman.h>

static void *reserve(size_t size, int advice)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, size, advice);
    return pages;
}

void *os_memory_reserve(size_t size)
{
    return reserve(size, MADV_NOHUGEPAGE);
}

void *os_memory_reserve_dense(size_t size)
{
    return reserve(size, MADV_HUGEPAGE);
}

void os_memory_release(void *pages, size_t size)
{
    if (pages)
        munmap(pages, size);
}

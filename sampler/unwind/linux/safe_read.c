#include "sampler/unwind/safe_read.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "sampler/unwind/arch.h"

size_t memory_read(uintptr_t address, void *bytes, size_t size)
{
    /* The thread's id, since the process's stops working once the main thread has exited. */
    long tid = arch_system_call(SYS_gettid, 0, 0, 0, 0, 0);
    struct iovec to = {bytes, size}, from = {(void *)address, size};
    long copied = arch_system_call(SYS_process_vm_readv, tid, (long)&to, 1, (long)&from, 1);
    return copied > 0 ? (size_t)copied : 0;
}

void *memory_map(size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, size, MADV_NOHUGEPAGE);
    return pages;
}

static bool holds(const struct stack_memory *memory, uintptr_t address)
{
    return memory->size >= sizeof(uintptr_t) && address >= memory->base &&
           address - memory->base <= memory->size - sizeof(uintptr_t);
}

bool stack_memory_read(struct stack_memory *memory, uintptr_t address, uintptr_t *word)
{
    if (!holds(memory, address) && memory->window) {
        memory->base = address;
        memory->bytes = memory->window;
        memory->size = memory_read(address, memory->window, STACK_WINDOW_SIZE);
    }
    if (!holds(memory, address))
        return false;
    memcpy(word, memory->bytes + (address - memory->base), sizeof *word);
    return true;
}

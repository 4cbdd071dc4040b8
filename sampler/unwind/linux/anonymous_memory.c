#include "sampler/unwind/anonymous_memory.h"

#include <fcntl.h>
#include <unistd.h>

#define PAGE_IS_PRESENT (UINT64_C(1) << 63)
#define PAGE_IS_OF_FILE_OR_SHARED (UINT64_C(1) << 61)

bool memory_is_anonymous(uintptr_t address)
{
    int fd = open("/proc/thread-self/pagemap", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    uint64_t entry = 0;
    off_t offset = (off_t)(address / (uintptr_t)getpagesize() * sizeof entry);
    bool is_read = pread(fd, &entry, sizeof entry, offset) == sizeof entry;
    close(fd);
    return is_read && (entry & (PAGE_IS_PRESENT | PAGE_IS_OF_FILE_OR_SHARED)) == PAGE_IS_PRESENT;
}

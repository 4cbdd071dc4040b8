/* What the unwinder needs of the kernel and qemu-user lacks, for the unit tests that run there. */
#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "common/os/linux/procfs.h"
#include "common/util/macros.h"
#include "sampler/unwind/linux/kernel_abi.h"

/* The linker's --wrap gives these names. */
__typeof__(raw_system_call) real_system_call __asm__("__real_raw_system_call");
__typeof__(raw_system_call) wrapped_system_call __asm__("__wrap_raw_system_call");
__typeof__(procfs_read_whole) real_read_whole __asm__("__real_procfs_read_whole");
__typeof__(procfs_read_whole) wrapped_read_whole __asm__("__wrap_procfs_read_whole");

/* Writing to a pipe fails where reading the memory would fault. */
static long copy_through_pipe(const struct iovec *to, const struct iovec *from)
{
    int ends[2];
    if (pipe(ends) != 0)
        return -errno;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), copied = 0;
    while (copied < from->iov_len) {
        const char *source = (const char *)from->iov_base + copied;
        size_t size = MIN(from->iov_len - copied, page - (uintptr_t)source % page);
        if (write(ends[1], source, size) != (ssize_t)size ||
            read(ends[0], (char *)to->iov_base + copied, size) != (ssize_t)size)
            break;
        copied += size;
    }
    close(ends[0]);
    close(ends[1]);
    return copied ? (long)copied : -EFAULT;
}

long wrapped_system_call(long number, long first, long second, long third, long fourth, long fifth)
{
    long result = real_system_call(number, first, second, third, fourth, fifth);
    if (number != SYS_process_vm_readv || result != -ENOSYS)
        return result;
    return copy_through_pipe((const struct iovec *)second, (const struct iovec *)fourth);
}

/* Under any other name the map is that of qemu itself. */
char *wrapped_read_whole(const char *path)
{
    return real_read_whole(strcmp(path, "/proc/thread-self/maps") == 0 ? "/proc/self/maps" : path);
}

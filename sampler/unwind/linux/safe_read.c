#include "sampler/unwind/safe_read.h"

#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "sampler/unwind/linux/kernel_abi.h"

/* A thread's id, since the process's stops working once the main thread has exited. */
static _Atomic long lasting_tid;

void safe_read_through_this_thread(bool is_wanted)
{
    long tid = is_wanted ? raw_system_call(SYS_gettid, 0, 0, 0, 0, 0) : 0;
    atomic_store_explicit(&lasting_tid, tid, memory_order_relaxed);
}

size_t safe_read(uintptr_t address, void *bytes, size_t size)
{
    long tid = atomic_load_explicit(&lasting_tid, memory_order_relaxed);
    if (!tid)
        tid = raw_system_call(SYS_gettid, 0, 0, 0, 0, 0);
    struct iovec to = {bytes, size}, from = {(void *)address, size};
    long copied = raw_system_call(SYS_process_vm_readv, tid, (long)&to, 1, (long)&from, 1);
    return copied > 0 ? (size_t)copied : 0;
}

const char *safe_read_problem(void)
{
    int original = 0, copy;
    if (!safe_read_all((uintptr_t)&original, &copy, sizeof copy))
        return "the process may not call process_vm_readv";
    return NULL;
}

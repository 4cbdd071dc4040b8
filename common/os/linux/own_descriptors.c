#include "common/os/linux/own_descriptors.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/os/linux/guarded_fd.h"
#include "common/util/macros.h"

static bool exist;

/*
 * Other code runs on our threads too, such as a preloaded library's hooks, and means the program's
 * files by the low numbers. Here these lead to something that can be neither read nor written.
 */
static void fill_low_numbers(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    long count = (long)MIN(GUARDED_FD_FIRST_HIGH, limit.rlim_cur / 2);
    long fd = syscall(SYS_openat, AT_FDCWD, "/", O_PATH);
    while (fd >= 0 && fd + 1 < count)
        fd = syscall(SYS_dup, fd);
}

void own_descriptors_create(void)
{
    exist = close_range(0, ~0U, CLOSE_RANGE_UNSHARE) == 0;
    if (exist)
        fill_low_numbers();
}

bool own_descriptors_exist(void)
{
    return exist;
}

#include "common/os/clock.h"

#include <string.h>

#include "common/os/linux/procfs.h"

#define CLOCK_SOURCES "/sys/devices/system/clocksource/clocksource0/"

uint64_t os_monotonic_ns(void)
{
    return kernel_clock_ns(CLOCK_MONOTONIC);
}

uint64_t os_unix_time_ns(void)
{
    return kernel_clock_ns(CLOCK_REALTIME);
}

void os_format_local_time(char *text, unsigned size, const char *format, uint64_t unix_ns)
{
    time_t seconds = (time_t)(unix_ns / NS_PER_S);
    struct tm local;
    if (!localtime_r(&seconds, &local) || !strftime(text, size, format, &local))
        text[0] = '\0';
}

static bool lists_source(const char *path, const char *source)
{
    char sources[256];
    return procfs_read(path, sources, sizeof sources) >= 0 && strstr(sources, source);
}

/* On x86, virtual machines often prefer a clock of their own, but list a counter that they trust.
 */
bool os_trusts_cycle_counter(void)
{
#ifdef __aarch64__
    return lists_source(CLOCK_SOURCES "current_clocksource", "arch_sys_counter");
#else
    return lists_source(CLOCK_SOURCES "available_clocksource", "tsc");
#endif
}

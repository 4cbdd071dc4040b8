#include "common/symbols/wait_names.h"

#include <string.h>

#include "common/util/glob.h"
#include "common/util/macros.h"

struct wait_name {
    const char *pattern;
    enum wait_kind kind;
};

/* The first that fits holds. Programs reach futexes through syscall(). */
static const struct wait_name names[] = {
    {"*sleep*", WAIT_SLEEP}, {"*cond*", WAIT_THREAD},    {"*mutex*", WAIT_LOCK},
    {"*rwlock*", WAIT_LOCK}, {"*lock_wait*", WAIT_LOCK}, {"*futex*", WAIT_THREAD},
    {"*sem_*", WAIT_THREAD}, {"*join*", WAIT_THREAD},    {"syscall", WAIT_THREAD},
    {"*poll*", WAIT_EVENT},  {"*select*", WAIT_EVENT},   {"read*", WAIT_FILE},
    {"*_read*", WAIT_FILE},  {"*pread*", WAIT_FILE},     {"fread*", WAIT_FILE},
    {"*write*", WAIT_FILE},  {"open*", WAIT_FILE},       {"*_open*", WAIT_FILE},
    {"fopen*", WAIT_FILE},   {"*sync", WAIT_FILE},       {"*flock*", WAIT_FILE},
    {"*fcntl*", WAIT_FILE},  {"*lockf*", WAIT_FILE},     {"*stat", WAIT_FILE},
    {"*stat64", WAIT_FILE},  {"*recv*", WAIT_FILE},
};

static const struct wait_name windows_names[] = {
    {"NtDelayExecution", WAIT_SLEEP},
    {"Rtl*CriticalSection", WAIT_LOCK},
    {"RtlAcquireSRWLock*", WAIT_LOCK},
    {"NtUser*Wait*", WAIT_EVENT},
    {"NtUserGetMessage", WAIT_EVENT},
    {"Nt*Wait*", WAIT_THREAD},
    {"NtRemoveIoCompletion*", WAIT_THREAD},
    {"Nt*File*", WAIT_FILE},
    {"Nt*", WAIT_SYSTEM},
};

unsigned system_function_wait_kind(const char *function)
{
    for (size_t i = 0; i < COUNT_OF(windows_names); i++) {
        if (glob_matches(windows_names[i].pattern, function))
            return windows_names[i].kind + WAIT_OF_WINDOWS;
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (glob_matches(names[i].pattern, function))
            return names[i].kind;
    }
    return WAIT_SYSTEM;
}

bool system_function_polls(const char *function)
{
    return strstr(function, "clock_gettime") || strstr(function, "gettimeofday") ||
           strstr(function, "sched_yield") || strstr(function, "_clock::now") ||
           strstr(function, "QueryPerformanceCounter") || strstr(function, "NtYieldExecution");
}

#include "tests/layer/support/facts.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t calls_lock = PTHREAD_MUTEX_INITIALIZER;
static struct call_total {
    const char *command;
    uint64_t count;
} calls[256];
static _Atomic uint64_t pixels;

void fact(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    flockfile(stdout);
    printf("= %s ", name);
    vprintf(format, arguments);
    printf("\n");
    fflush(stdout);
    funlockfile(stdout);
    va_end(arguments);
}

void facts_count_call(const char *command)
{
    pthread_mutex_lock(&calls_lock);
    struct call_total *total = calls;
    while (total->command && strcmp(total->command, command) != 0)
        total++;
    REQUIRE(total < calls + COUNT_OF(calls) - 1);
    total->command = command;
    total->count++;
    pthread_mutex_unlock(&calls_lock);
}

void facts_require_success(const char *command, VkResult result)
{
    if (result != VK_SUCCESS)
        facts_fail("%s returned %d", command, result);
}

void facts_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\n");
    va_end(arguments);
    _exit(1);
}

void facts_add_pixels(const void *bytes, size_t size)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i++)
        hash = hash * 1000003 + ((const uint8_t *)bytes)[i];
    atomic_fetch_add_explicit(&pixels, hash, memory_order_relaxed);
}

void facts_print_totals(void)
{
    fact("pixels", "%" PRIu64, atomic_load_explicit(&pixels, memory_order_relaxed));
    for (const struct call_total *total = calls; total->command; total++)
        fact(total->command, "%" PRIu64, total->count);
}

uint64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

void sleep_ms(unsigned duration)
{
    usleep(duration * 1000);
}

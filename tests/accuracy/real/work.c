/* The leaves in which the game's threads spend their running time. */
#include <err.h>
#include <string.h>
#include <sys/mman.h>

#include "tests/accuracy/real/machine.h"

/* Each is the work between two looks at the thread's clock, which take a system call. */
enum {
    STEPS = 20000,
    COPIES = 64,
    NEW_BYTES = 1 << 20,
};

enum {
    BLOCK_BYTES = 16384,
    PAGE_BYTES = 4096,
};

static const char source[BLOCK_BYTES] = "not all zero";

/* So that the compiler calls the C library, and keeps every copy. */
static void *(*volatile copy)(void *, const void *, size_t) = memcpy;

static uint64_t thread_ns(void)
{
    return machine_read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void machine_work(uint64_t ns)
{
    uint64_t end_ns = thread_ns() + ns;
    do {
        for (volatile int i = 0; i < STEPS; i++)
            continue;
    } while (thread_ns() < end_ns);
}

/* FNV-1a. */
void machine_hash(uint64_t ns)
{
    volatile uint32_t hash = 2166136261;
    uint64_t end_ns = thread_ns() + ns;
    do {
        for (size_t i = 0; i < sizeof source; i++)
            hash = (hash ^ (uint8_t)source[i]) * 16777619;
    } while (thread_ns() < end_ns);
}

void machine_copy(uint64_t ns)
{
    static _Thread_local char target[BLOCK_BYTES];
    uint64_t end_ns = thread_ns() + ns;
    do {
        for (int i = 0; i < COPIES; i++)
            copy(target, source, sizeof source);
    } while (thread_ns() < end_ns);
}

static char *map_new_pages(void)
{
    char *pages = mmap(NULL, NEW_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        err(1, "cannot map memory");
    return pages;
}

void machine_copy_to_new_pages(uint64_t ns)
{
    uint64_t end_ns = thread_ns() + ns;
    do {
        char *pages = map_new_pages();
        for (size_t at = 0; at < NEW_BYTES; at += sizeof source)
            copy(pages + at, source, sizeof source);
        munmap(pages, NEW_BYTES);
    } while (thread_ns() < end_ns);
}

void machine_touch_new_pages(uint64_t ns)
{
    uint64_t end_ns = thread_ns() + ns;
    do {
        char *pages = map_new_pages();
        for (size_t at = 0; at < NEW_BYTES; at += PAGE_BYTES)
            ((volatile char *)pages)[at] = 1;
        munmap(pages, NEW_BYTES);
    } while (thread_ns() < end_ns);
}

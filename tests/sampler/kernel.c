/* A scenario that spends its time in the kernel, in each of the ways that lead there. */
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/sampler/work.h"

enum {
    BUFFER_SIZE = 32 << 20,
    GUEST_PAGES = 200,
    FRAMES = 100,
};

static size_t page_size;
static int zeros;

static char *map_pages(size_t size)
{
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
    madvise(pages, size, MADV_NOHUGEPAGE);
    return pages;
}

ON_STACK static double touch_pages(volatile char *pages)
{
    double start = running_ms();
    for (size_t i = 0; i < BUFFER_SIZE; i += page_size)
        pages[i] = 1;
    return running_ms() - start;
}

ON_STACK static double compute(double ms)
{
    return burn(ms);
}

static void patch_access(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    mprotect(info->si_addr, page_size, PROT_READ | PROT_WRITE);
}

/* As an emulator's fast memory: each access faults, and a handler mends that and returns. */
ON_STACK static double run_guest_code(volatile char *memory)
{
    double start = running_ms();
    mprotect((char *)memory, GUEST_PAGES * page_size, PROT_NONE);
    for (size_t i = 0; i < GUEST_PAGES; i++)
        memory[i * page_size] = 1;
    return running_ms() - start;
}

ON_STACK static double call_often(void)
{
    double start = running_ms();
    while (running_ms() - start < 150) {
        for (int i = 0; i < 1000; i++)
            getppid();
    }
    return running_ms() - start;
}

ON_STACK static void parse_header(void)
{
    burn(4);
}

ON_STACK static double read_file(char *buffer)
{
    double start = running_ms();
    while (running_ms() - start < 100)
        CHECK(read(zeros, buffer, BUFFER_SIZE) > 0);
    return running_ms() - start;
}

ON_STACK static void parse_body(void)
{
    burn(4);
}

ON_STACK static double load_level(char *buffer)
{
    parse_header();
    double ms = read_file(buffer);
    parse_body();
    return ms;
}

void scenario_kernel(char **arguments)
{
    (void)arguments;
    page_size = (size_t)getpagesize();
    zeros = open("/dev/zero", O_RDONLY);
    struct sigaction action = {.sa_sigaction = patch_access, .sa_flags = SA_SIGINFO};
    CHECK(zeros >= 0 && sigaction(SIGSEGV, &action, NULL) == 0);
    char *buffer = map_pages(BUFFER_SIZE), *guest_memory = map_pages(GUEST_PAGES * page_size);

    double guest_ms = 0, compute_ms = 0, touch_ms = 0;
    for (int i = 0; i < FRAMES; i++) {
        compute_ms += compute(1 + i % 7 * 0.1);
        guest_ms += run_guest_code(guest_memory);
        compute_ms += compute(1);
        present();
    }
    while (touch_ms < 200) {
        madvise(buffer, BUFFER_SIZE, MADV_DONTNEED);
        compute_ms += compute(2);
        touch_ms += touch_pages(buffer);
        compute_ms += compute(2);
    }
    present();
    double call_ms = call_often();
    present();
    double read_ms = load_level(buffer);
    present();
    printf("{\"run_guest_code\": %f, \"compute\": %f, \"touch_pages\": %f, \"call_often\": %f, "
           "\"read_file\": %f}\n",
           guest_ms, compute_ms, touch_ms, call_ms, read_ms);
}

/* Scenarios that name their generated code in the ways that real programs do. */
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "tests/sampler/machine_code.h"
#include "tests/sampler/work.h"

enum {
    BLOCK_SIZE = 256,
    PAGE_SIZE_AT_MOST = 65536,
    ALL_ACCESS = PROT_READ | PROT_WRITE | PROT_EXEC,
};

/* Where some emulators keep their code, so that short jumps reach their own. */
__asm__(".pushsection .text\n"
        ".type code_cache_in_text, %function\n"
        "code_cache_in_text: .skip 2 * 65536\n"
        ".size code_cache_in_text, 2 * 65536\n"
        ".popsection");
extern __attribute__((visibility("hidden"))) char code_cache_in_text[];

static char map_path[64], dump_path[64];
static const char *way;
static FILE *map;

/* The program's own buffer, which nobody else can know of. */
static char held[4096];
static size_t held_size;

static bool way_is(const char *name)
{
    return strcmp(way, name) == 0;
}

static void hold(const void *bytes, size_t size)
{
    CHECK(held_size + size <= sizeof held);
    memcpy(held + held_size, bytes, size);
    held_size += size;
}

static void write_held(void)
{
    int fd = open(*dump_path ? dump_path : map_path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    CHECK(fd >= 0 && write(fd, held, held_size) == (ssize_t)held_size && close(fd) == 0);
    held_size = 0;
}

static void begin_jitdump(void)
{
    CHECK(mkdtemp(strcpy(dump_path, "jit folder XXXXXX")));
    sprintf(dump_path + strlen(dump_path), "/jit-%d.dump", getpid());
    hold((uint32_t[10]){0x4A695444, 1, 40, 0, 0, (uint32_t)getpid()}, 40);
    write_held();
    int fd = open(dump_path, O_RDONLY);
    CHECK(mmap(NULL, 40, PROT_READ, MAP_PRIVATE, fd, 0) != MAP_FAILED && close(fd) == 0);
}

static void hold_load_record(const char *code, const char *name)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    hold((uint32_t[]){0, (uint32_t)(56 + strlen(name) + 1 + BLOCK_SIZE)}, 8);
    hold((uint64_t[]){(uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec, 0, (uintptr_t)code,
                      (uintptr_t)code, BLOCK_SIZE, held_size},
         48);
    hold(name, strlen(name) + 1);
    hold(code, BLOCK_SIZE);
}

static void name_code(const char *code, const char *name)
{
    char line[128];
    snprintf(line, sizeof line, "%lx %x %s\n", (unsigned long)code, BLOCK_SIZE, name);
    if (*dump_path)
        hold_load_record(code, name);
    else if (map)
        fputs(line, map);
    else
        hold(line, strlen(line));
    if (way_is("flushed") || way_is("jitdump"))
        write_held();
}

static generated_function *place_code(char *code)
{
    memcpy(code, calling_code, (size_t)(calling_code_end - calling_code));
    __builtin___clear_cache(code, code + BLOCK_SIZE);
    return (generated_function *)code;
}

ON_STACK static void called_by_block(void)
{
    burn(0.2);
}

/* Returns the running time that it took. */
ON_STACK static double run_block(generated_function *block, double ms, bool presents)
{
    double start = running_ms();
    while (running_ms() - start < ms) {
        block(called_by_block, 2000000);
        if (presents)
            present();
    }
    return running_ms() - start;
}

static char *map_code(void)
{
    char *code = mmap(NULL, PAGE_SIZE_AT_MOST, ALL_ACCESS, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(code != MAP_FAILED);
    return code;
}

static char *unprotect_text(void)
{
    char *code = code_cache_in_text + -(uintptr_t)code_cache_in_text % PAGE_SIZE_AT_MOST;
    CHECK(mprotect(code, PAGE_SIZE_AT_MOST, ALL_ACCESS) == 0);
    return code;
}

static void begin_naming(const char *chosen_way)
{
    way = chosen_way;
    snprintf(map_path, sizeof map_path, "/tmp/perf-%d.map", getpid());
    unlink(map_path);
    if (strstr(way, "jitdump"))
        begin_jitdump();
    if (strstr(way, "stdio"))
        CHECK((map = fopen(map_path, "w")));
    if (strstr(way, "at-exit"))
        atexit(write_held);
}

/*
 * WAY heap|text: `first` and `second` take turns at one address, and then `slow` makes a long frame
 * at another.
 */
void scenario_named_code(char **arguments)
{
    begin_naming(arguments[0]);
    char *code = strcmp(arguments[1], "text") == 0 ? unprotect_text() : map_code();
    wait_for_sampler();
    static const char *const names[] = {"first", "second", "first", "slow"};
    double ms[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        bool is_slow = i + 1 == COUNT_OF(names);
        char *start = is_slow ? code + BLOCK_SIZE : code;
        generated_function *block = place_code(start);
        name_code(start, names[i]);
        ms[i] = run_block(block, is_slow ? 120 : 60, !is_slow);
    }
    run_block((generated_function *)code, 20, true);
    dprintf(STDOUT_FILENO, "{\"map\": \"%s\", \"first\": %f, \"second\": %f, \"slow\": %f}\n",
            map_path, ms[0] + ms[2] + 20, ms[1], ms[3]);

    if (way_is("stdio-killed") || way_is("abrupt-exit"))
        sleep_ms(300);
    if (way_is("stdio-killed"))
        raise(SIGKILL);
    if (way_is("abrupt-exit")) {
        write_held();
        _exit(0);
    }
}

/* WAY: each frame runs in a new mapping, among so many that the sampler can seldom list them. */
void scenario_fresh_pages(char **arguments)
{
    begin_naming(arguments[0]);
    for (int i = 0; i < 10000; i++)
        CHECK(mmap(NULL, 1, i % 2 ? PROT_READ : PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) !=
              MAP_FAILED);
    double ms = 0;
    for (int i = 0; i < 50; i++) {
        char *code = map_code();
        generated_function *block = place_code(code);
        name_code(code, "fresh");
        ms += run_block(block, 4, true);
    }
    printf("{\"map\": \"%s\", \"fresh\": %f}\n", map_path, ms);
}

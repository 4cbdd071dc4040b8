/* Scenarios that run generated code. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/sampler/machine_code.h"
#include "tests/sampler/work.h"

enum {
    CODE_SIZE = 4096
};

static generated_function *emit(const unsigned char *start, const unsigned char *end)
{
    static char *code;
    if (!code)
        code = mmap(NULL, CODE_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(code != MAP_FAILED);
    memcpy(code, start, (size_t)(end - start));
    __builtin___clear_cache(code, code + CODE_SIZE);
    return (generated_function *)code;
}

ON_STACK static void helper(void)
{
    burn(1);
}

ON_STACK static void dispatch(generated_function *block)
{
    for (double start = running_ms(); running_ms() - start < 300;) {
        block(helper, 3000000);
        present();
    }
}

/* [FILE]: two blocks in turn at one address, in a perf map that begins with a copy of the file. */
void scenario_generated(char **arguments)
{
    static char path[64], bytes[65536];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "w"), *preface = arguments[0] ? fopen(arguments[0], "r") : NULL;
    CHECK(map);
    for (size_t size; preface && (size = fread(bytes, 1, sizeof bytes, preface));)
        fwrite(bytes, 1, size, map);
    if (preface)
        fclose(preface);

    static const char *const names[] = {"JIT_PPC_80003100", "second block; with words"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        generated_function *block = emit(calling_code, calling_code_end);
        fprintf(map, "\n%p %x %s\n", (void *)block, CODE_SIZE, names[i]);
        fflush(map);
        dispatch(block);
        sleep_ms(150);
    }
    fclose(map);
    unlink(path);
}

static void *run_wild(void *calls_api)
{
    generated_function *block = emit(wild_code, wild_code_end);
    for (double start = running_ms(); running_ms() - start < 300;) {
        if (calls_api)
            present();
        block(NULL, 3000000);
    }
    return NULL;
}

/* Code whose stack pointer is not one, on a thread that calls the API and on one that does not. */
void scenario_wild_stack(char **arguments)
{
    run_wild(arguments);
    pthread_join(start_thread(run_wild, NULL), NULL);
}

/* As under Wine, where Windows code has the register of the thread pointer to itself. */
void scenario_moved_thread_pointer(char **arguments)
{
    (void)arguments;
    dispatch(emit(homeless_code, homeless_code_end));
}

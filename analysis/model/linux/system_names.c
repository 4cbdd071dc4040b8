#include "analysis/model/system_names.h"

#include <string.h>

#include "common/util/macros.h"

static const char *const thread_wait_words[] = {"cond", "futex", "sem_", "mutex", "rwlock", "join"};
static const char *const compiler_prefixes[] = {
    "libLLVM", "libnvidia-glvkspirv", "libnvidia-gpucomp", "libnvidia-nvvm", "libamd_comgr"};

enum wait_kind system_function_wait_kind(const char *function)
{
    if (strstr(function, "sleep"))
        return WAIT_SLEEP;
    for (size_t i = 0; i < COUNT_OF(thread_wait_words); i++) {
        if (strstr(function, thread_wait_words[i]))
            return WAIT_THREAD;
    }
    /* Programs reach futexes through syscall(). */
    return strcmp(function, "syscall") == 0 ? WAIT_THREAD : WAIT_SYSTEM;
}

bool system_module_is_shader_compiler(const char *module)
{
    for (size_t i = 0; i < COUNT_OF(compiler_prefixes); i++) {
        if (strncmp(module, compiler_prefixes[i], strlen(compiler_prefixes[i])) == 0)
            return true;
    }
    return false;
}

#include "gl_shim/loader/library.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>

#include "common/os/lock.h"
#include "common/util/macros.h"
#include "gl_shim/loader/linux/dlsym.h"

struct search {
    const void *address;
    unsigned position; /* 0 when searching by address */
    struct module *module;
};

static int check_module(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    const struct search *search = argument;
    struct module *module = search->module;
    *module = (struct module){info->dlpi_name, UINTPTR_MAX, 0, module->position + 1};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD) {
            module->start = MIN(module->start, info->dlpi_addr + segment->p_vaddr);
            module->end = MAX(module->end, info->dlpi_addr + segment->p_vaddr + segment->p_memsz);
        }
    }
    return module->position == search->position || module_holds(module, search->address);
}

static bool find(const void *address, unsigned position, struct module *module)
{
    *module = (struct module){0};
    return dl_iterate_phdr(check_module, &(struct search){address, position, module});
}

bool module_find(const void *address, struct module *module)
{
    return address && find(address, 0, module);
}

static struct module own;

static void find_own(void)
{
    module_find(&own, &own);
}

const struct module *module_own(void)
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, find_own);
    return &own;
}

/* Not dlopen: a tracer's hook on it answers for libGL with the tracer itself. */
static void *open_loaded(const char *path, int flags)
{
    return dlmopen(LM_ID_BASE, path, RTLD_LAZY | RTLD_NOLOAD | flags);
}

void *module_symbol(const char *path, const char *name)
{
    /* The executable's handle stands for the global scope, where our own export comes first. */
    void *handle = path[0] ? open_loaded(path, 0) : NULL;
    void *symbol = handle ? dlsym_of_libc()(handle, name) : NULL;
    if (handle)
        dlclose(handle);
    dlerror();
    return module_holds(module_own(), symbol) ? NULL : symbol;
}

void *module_next_symbol(const char *name)
{
    void *symbol = dlsym_of_libc()(RTLD_NEXT, name);
    dlerror();
    return symbol;
}

void *module_any_function(const char *name)
{
    struct module module;
    for (unsigned position = 1; find(NULL, position, &module); position++) {
        void *symbol = module_symbol(module.path, name);
        Dl_info info;
        const ElfW(Sym) *entry = NULL;
        if (symbol && dladdr1(symbol, &info, (void **)&entry, RTLD_DL_SYMENT) && entry &&
            ELF32_ST_TYPE(entry->st_info) == STT_FUNC)
            return symbol;
    }
    return NULL;
}

void module_pin(const void *address)
{
    /* Loaders ask for thousands of functions in a row, all from one library. */
    static _Atomic uintptr_t last_start;
    struct module module;
    if (!module_find(address, &module) || !module.path[0] ||
        module.start == atomic_load_explicit(&last_start, memory_order_relaxed))
        return;
    if (open_loaded(module.path, RTLD_NODELETE))
        atomic_store_explicit(&last_start, module.start, memory_order_relaxed);
    dlerror();
}

#include "sampler/symbols/symbolizer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void unload(struct module_symbols *symbols)
{
    symbol_table_finish(&symbols->table);
    elf_file_close(&symbols->file);
    free(symbols->vdso_copy);
    *symbols = (struct module_symbols){0};
}

void namer_finish(struct namer *namer)
{
    ARRAY_FOR_EACH (symbols, &namer->modules)
        unload(symbols);
    ARRAY_FINISH(&namer->modules);
    perf_map_finish(&namer->perf_map);
}

void namer_refresh(struct namer *namer)
{
    namer->perf_map_is_fresh = false;
    ARRAY_FOR_EACH (symbols, &namer->modules) {
        if (symbols->module &&
            atomic_load_explicit(&symbols->module->unloaded, memory_order_relaxed))
            unload(symbols);
    }
}

/* The path may by now lead to another build. */
static bool open_same_file(struct elf_file *file, const char *path, const struct module *module)
{
    struct stat status;
    return (*module->build_id || (stat(path, &status) == 0 && status.st_ino == module->inode)) &&
           elf_file_open(file, path, module->build_id, ELF_C_READ);
}

static void open_vdso(struct module_symbols *symbols, const struct module *module)
{
    size_t size = module->vdso_end - module->vdso_start;
    symbols->vdso_copy = malloc(size);
    elf_version(EV_CURRENT);
    if (symbols->vdso_copy && memory_read_all(module->vdso_start, symbols->vdso_copy, size))
        symbols->file = (struct elf_file){elf_memory(symbols->vdso_copy, size), .fd = -1};
}

static void load(struct namer *namer, struct module_symbols *symbols, const struct module *module)
{
    symbols->module = module;
    if (module->kind == MODULE_VDSO)
        open_vdso(symbols, module);
    else if (!open_same_file(&symbols->file, module->path, module) &&
             !open_same_file(&symbols->file, "/proc/self/exe", module) && module->extent.index_size)
        namer->host->log_note("%s was deleted, replaced or damaged, so its functions have no names",
                              basename(module->path));
    if (symbols->file.elf)
        symbol_table_init(&symbols->table, symbols->file.elf);
    elf_file_stop_reading(&symbols->file);
}

static void update_perf_map(struct namer *namer)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    perf_map_update(&namer->perf_map, path);
    namer->perf_map_is_fresh = true;

    if (namer->perf_map.bad_line_count)
        namer->host->log_note("%s has lines that are not 'START SIZE NAME'; they are ignored",
                              path);
    if (namer->perf_map.has_forgotten)
        namer->host->log_note("%s is too large to keep, so older blocks have no names", path);
}

static struct function_identity find_generated(struct namer *namer, const struct frame *frame)
{
    if (!namer->perf_map_is_fresh)
        update_perf_map(namer);
    const struct perf_map_block *block = perf_map_find(&namer->perf_map, frame->offset);
    if (!block)
        return (struct function_identity){.symbol = ""};
    return (struct function_identity){block->start, namer->perf_map.names.items + block->name};
}

struct function_identity namer_find(struct namer *namer, const struct frame *frame)
{
    const struct module *module = frame->module;
    struct function_identity function = {frame->function_offset, ""};
    if (module->kind == MODULE_JIT)
        return find_generated(namer, frame);
    if (module->kind == MODULE_UNKNOWN)
        return function;

    enum stage stage;
    const char *command =
        namer->host->command_of_wrapper(frame->function_offset + frame->bias, &stage);
    if (command)
        return (struct function_identity){frame->function_offset, command, stage};

    struct module_symbols *symbols = ARRAY_AT(&namer->modules, module->index);
    if (symbols && !symbols->module)
        load(namer, symbols, module);
    const struct symbol *symbol =
        symbols ? symbol_table_find(&symbols->table, frame->offset) : NULL;
    return symbol ? (struct function_identity){symbol->start, symbol->name} : function;
}

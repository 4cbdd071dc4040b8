#include "sampler/symbols/symbolizer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/os/file.h"
#include "common/symbols/linux/elf_file.h"
#include "common/symbols/linux/symbol_table.h"
#include "common/symbols/pe/pe_symbols.h"

struct module_symbols {
    const struct module *module; /* NULL until they are loaded */
    struct elf_file file;
    void *vdso_copy;
    struct symbol_table table;
    struct pe_symbols pe_table;
};

struct symbolizer {
    const struct sampler_host *host;
    ARRAY(struct module_symbols) modules; /* by index */
};

struct symbolizer *symbolizer_create(const struct sampler_host *host)
{
    struct symbolizer *symbolizer = calloc(1, sizeof *symbolizer);
    if (symbolizer)
        symbolizer->host = host;
    return symbolizer;
}

static void unload(struct module_symbols *symbols)
{
    symbol_table_finish(&symbols->table);
    pe_symbols_finish(&symbols->pe_table);
    elf_file_close(&symbols->file);
    free(symbols->vdso_copy);
    *symbols = (struct module_symbols){0};
}

void symbolizer_destroy(struct symbolizer *symbolizer)
{
    ARRAY_FOR_EACH (symbols, &symbolizer->modules)
        unload(symbols);
    ARRAY_FINISH(&symbolizer->modules);
    free(symbolizer);
}

void symbolizer_refresh(struct symbolizer *symbolizer)
{
    ARRAY_FOR_EACH (symbols, &symbolizer->modules) {
        if (symbols->module &&
            atomic_load_explicit(&symbols->module->unloaded, memory_order_relaxed))
            unload(symbols);
    }
}

/* The path may by now lead to another build. */
static bool open_same_file(struct elf_file *file, const char *path, const struct module *module)
{
    struct stat status;
    return (*module->build_id || (stat(path, &status) == 0 && status.st_ino == module->file_id)) &&
           elf_file_open(file, path, module->build_id, ELF_C_READ);
}

static void open_vdso(struct module_symbols *symbols, const struct module *module)
{
    size_t size = module->image_end - module->image_start;
    symbols->vdso_copy = malloc(size);
    elf_version(EV_CURRENT);
    if (symbols->vdso_copy && safe_read_all(module->image_start, symbols->vdso_copy, size))
        symbols->file = (struct elf_file){elf_memory(symbols->vdso_copy, size), .fd = -1};
}

static bool load_pe(struct pe_symbols *table, const struct module *module)
{
    struct pe_file file;
    char build_id[BUILD_ID_TEXT_SIZE];
    if (!pe_file_open(&file, module->path))
        return false;
    pe_file_build_id(&file, build_id);
    bool is_same = strcmp(build_id, module->build_id) == 0 &&
                   (*build_id || os_input_status(file.input).number == module->file_id);
    if (is_same)
        pe_symbols_init(table, &file);
    pe_file_close(&file);
    return is_same;
}

static void load(struct symbolizer *symbolizer, struct module_symbols *symbols,
                 const struct module *module)
{
    symbols->module = module;
    bool is_lost = false;
    if (module->image_start)
        open_vdso(symbols, module);
    else if (module->table.is_pe)
        is_lost = !load_pe(&symbols->pe_table, module);
    else
        is_lost = !open_same_file(&symbols->file, module->path, module) &&
                  !open_same_file(&symbols->file, "/proc/self/exe", module) &&
                  module->table.extent.index_size;
    if (is_lost)
        symbolizer->host->log_note(
            "%s was deleted, replaced or damaged, so its functions have no names",
            basename(module->path));
    if (symbols->file.elf)
        symbol_table_init(&symbols->table, symbols->file.elf);
    elf_file_stop_reading(&symbols->file);
}

struct function_identity symbolizer_find(struct symbolizer *symbolizer,
                                         const struct stack_frame *frame)
{
    const struct module *module = frame->module;
    struct function_identity function = {frame->function_offset, ""};
    if (module->kind != MODULE_FILE)
        return function;

    struct module_symbols *symbols = ARRAY_AT(&symbolizer->modules, module->index);
    if (symbols && !symbols->module)
        load(symbolizer, symbols, module);
    if (symbols && module->table.is_pe) {
        const struct pe_symbol *found =
            pe_symbols_find(&symbols->pe_table, frame->offset, frame->function_offset);
        return found ? (struct function_identity){found->start, found->name} : function;
    }
    const struct symbol *symbol =
        symbols ? symbol_table_find(&symbols->table, frame->offset) : NULL;
    return symbol ? (struct function_identity){symbol->start, symbol->name} : function;
}

#include "sampler/symbols/elf_symbols.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "common/symbols/linux/elf_file.h"
#include "common/symbols/linux/symbol_table.h"

struct elf_symbols {
    struct symbol_table table;
};

/* The path may by now lead to another build. */
static bool open_same_file(struct elf_file *file, const char *path, const struct module *module)
{
    struct stat status;
    return (*module->build_id || (stat(path, &status) == 0 && status.st_ino == module->file_id)) &&
           elf_file_open(file, path, module->build_id);
}

static void load_vdso(struct symbol_table *table, const struct module *module)
{
    size_t size = module->image_end - module->image_start;
    void *copy = malloc(size);
    struct elf_file file;
    if (copy && safe_read_all(module->image_start, copy, size) &&
        elf_file_open_image(&file, copy, size)) {
        symbol_table_init(table, &file);
        elf_file_close(&file);
    }
    free(copy);
}

bool elf_symbols_load(struct elf_symbols **table, const struct module *module)
{
    struct elf_symbols *symbols = *table = calloc(1, sizeof *symbols);
    if (!symbols)
        return true;
    if (module->image_start) {
        load_vdso(&symbols->table, module);
        return true;
    }
    struct elf_file file;
    if (!open_same_file(&file, module->path, module) &&
        !open_same_file(&file, "/proc/self/exe", module))
        return module->table.extent.index_size == 0;
    symbol_table_init(&symbols->table, &file);
    elf_file_close(&file);
    return true;
}

void elf_symbols_destroy(struct elf_symbols *table)
{
    if (!table)
        return;
    symbol_table_finish(&table->table);
    free(table);
}

struct function_identity elf_symbols_find(const struct elf_symbols *table,
                                          const struct stack_frame *frame)
{
    const struct symbol *symbol = symbol_table_find(&table->table, frame->offset);
    return symbol ? (struct function_identity){symbol->start, symbol->name}
                  : (struct function_identity){frame->function_offset, ""};
}

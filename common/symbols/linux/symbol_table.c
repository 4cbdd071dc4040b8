#include "common/symbols/linux/symbol_table.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/macros.h"
#include "common/util/search.h"

enum {
    MAX_UNDERSCORES = 3
};

/* Of several names for one function, the lowest rank is the one that people know. */
static uint32_t rank_of(const Elf64_Sym *symbol, const char *name)
{
    uint32_t underscores = 0;
    while (underscores < MAX_UNDERSCORES && name[underscores] == '_' && name[1] != 'Z')
        underscores++;
    return (symbol->st_size == 0) << 24 | underscores << 20 |
           (ELF64_ST_BIND(symbol->st_info) == STB_LOCAL) << 16 | (uint32_t)strnlen(name, 0xff);
}

static Elf64_Sym symbol_at(const struct elf_file *file, const void *entries, size_t index)
{
    if (file->is_64_bit)
        return ((const Elf64_Sym *)entries)[index];
    const Elf32_Sym *narrow = (const Elf32_Sym *)entries + index;
    return (Elf64_Sym){narrow->st_name,  narrow->st_info,  narrow->st_other,
                       narrow->st_shndx, narrow->st_value, narrow->st_size};
}

/* A file has at most one section of each type. Returns the names that its symbols point into. */
static char *add_section(struct symbol_table *table, const struct elf_file *file, uint32_t type)
{
    const struct elf_section *section = elf_file_section_of_type(file, type);
    if (!section || section->link >= file->section_count)
        return NULL;
    const struct elf_section *strings = &file->sections[section->link];
    char *names = strings->type == SHT_STRTAB ? elf_file_load_section(file, strings) : NULL;
    void *entries = names ? elf_file_load_section(file, section) : NULL;
    size_t entry_size = file->is_64_bit ? sizeof(Elf64_Sym) : sizeof(Elf32_Sym);
    for (size_t i = 0; entries && i < section->size / entry_size; i++) {
        Elf64_Sym symbol = symbol_at(file, entries, i);
        int kind = ELF64_ST_TYPE(symbol.st_info);
        if ((kind != STT_FUNC && kind != STT_GNU_IFUNC) || symbol.st_shndx == SHN_UNDEF ||
            symbol.st_name >= strings->size)
            continue;
        const char *name = names + symbol.st_name;
        if (*name &&
            !ARRAY_PUSH(&table->symbols, (struct symbol){symbol.st_value, name,
                                                         (uint32_t)MIN(symbol.st_size, UINT32_MAX),
                                                         rank_of(&symbol, name)}))
            break;
    }
    free(entries);
    return names;
}

static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->rank, b->rank);
}

void symbol_table_init(struct symbol_table *table, const struct elf_file *file)
{
    *table = (struct symbol_table){0};
    table->dynamic_names = add_section(table, file, SHT_DYNSYM);
    table->static_names = add_section(table, file, SHT_SYMTAB);
    ARRAY_SORT(&table->symbols, compare_symbols);

    size_t kept = 0;
    ARRAY_FOR_EACH (symbol, &table->symbols) {
        if (kept == 0 || table->symbols.items[kept - 1].start != symbol->start)
            table->symbols.items[kept++] = *symbol;
    }
    table->symbols.count = kept;
}

void symbol_table_finish(struct symbol_table *table)
{
    ARRAY_FINISH(&table->symbols);
    free(table->static_names);
    free(table->dynamic_names);
    *table = (struct symbol_table){0};
}

const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
    size_t count = SEARCH_COUNT_UP_TO(&table->symbols, address);
    const struct symbol *symbol = count ? &table->symbols.items[count - 1] : NULL;
    return symbol && address - symbol->start < MAX(symbol->size, 1) ? symbol : NULL;
}

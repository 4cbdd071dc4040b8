#include "common/symbols/linux/symbol_table.h"

#include <gelf.h>
#include <string.h>

#include "common/util/macros.h"
#include "common/util/search.h"

/* Of several names for one function, the lowest rank is the one that people know. */
static uint32_t rank_of(const GElf_Sym *symbol, const char *name)
{
    uint32_t underscores = strncmp(name, "_Z", 2) == 0 ? 0 : (uint32_t)strspn(name, "_");
    return (symbol->st_size == 0) << 24 | MIN(underscores, 3) << 20 |
           (GELF_ST_BIND(symbol->st_info) == STB_LOCAL) << 16 | (uint32_t)strnlen(name, 0xff);
}

static void add_section(struct symbol_table *table, Elf *elf, Elf_Scn *section, size_t strings)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
        int type = GELF_ST_TYPE(symbol.st_info);
        if ((type != STT_FUNC && type != STT_GNU_IFUNC) || symbol.st_shndx == SHN_UNDEF)
            continue;
        const char *name = elf_strptr(elf, strings, symbol.st_name);
        if (name && *name &&
            !ARRAY_PUSH(&table->symbols, (struct symbol){symbol.st_value, name,
                                                         (uint32_t)MIN(symbol.st_size, UINT32_MAX),
                                                         rank_of(&symbol, name)}))
            return;
    }
}

static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->rank, b->rank);
}

void symbol_table_init(struct symbol_table *table, Elf *elf)
{
    *table = (struct symbol_table){0};
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) &&
            (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM))
            add_section(table, elf, section, header.sh_link);
    }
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
}

const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address)
{
    size_t count = SEARCH_COUNT_UP_TO(&table->symbols, address);
    const struct symbol *symbol = count ? &table->symbols.items[count - 1] : NULL;
    return symbol && address - symbol->start < MAX(symbol->size, 1) ? symbol : NULL;
}

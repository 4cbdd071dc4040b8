/* The functions of .symtab and .dynsym, by address. All zero is empty. */
#pragma once

#include <stdint.h>

#include "common/symbols/linux/elf_file.h"
#include "common/util/array.h"

struct symbol {
    uint64_t start;
    const char *name; /* lives as long as its table */
    uint32_t size;
    uint32_t rank;
};

struct symbol_table {
    ARRAY(struct symbol) symbols;
    char *static_names, *dynamic_names;
};

/* Takes what can be read of a damaged file. Afterwards the file is not needed. */
void symbol_table_init(struct symbol_table *table, const struct elf_file *file);
void symbol_table_finish(struct symbol_table *table);

/* The function that covers the address, or NULL. The nearest one before it would be a lie. */
const struct symbol *symbol_table_find(const struct symbol_table *table, uint64_t address);

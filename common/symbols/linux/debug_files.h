/* Names functions afterwards, from files on this machine that have a module's build id. */
#pragma once

#include "common/stacks/stack_decoder.h"
#include "common/symbols/linux/elf_file.h"
#include "common/symbols/linux/inline_index.h"
#include "common/symbols/linux/symbol_table.h"

struct debug_file {
    uint32_t
        holder; /* once sought: the module whose entry holds the file, this or an earlier one */
    struct elf_file file, shared_file; /* the second holds what dwz moved out of the first */
    Dwarf *shared_dwarf;
    struct symbol_table symbols;
    struct inline_index inlines;
};

struct folder_file {
    char *path;
    char build_id[BUILD_ID_TEXT_SIZE];
};

/* Start from all zero, with the first two members set. */
struct debug_files {
    const struct call_tree *tree;
    const char *folder; /* the user's, or NULL */
    bool has_listed_folder;
    bool has_used_folder;
    ARRAY(struct folder_file) folder_files;
    ARRAY(struct debug_file) files; /* by module */
    struct map holders_by_build_id; /* by its hash */
};

void debug_files_finish(struct debug_files *files);

/* Its context is a struct debug_files. */
symbol_finder debug_files_find_symbols;

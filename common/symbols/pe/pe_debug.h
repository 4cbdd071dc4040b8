/* Functions and lines of Windows modules from DWARF and PDB, which llvm-symbolizer reads. */
#pragma once

#include "common/symbols/debug_symbols.h"
#include "common/symbols/pe/pe_symbols.h"
#include "common/util/string_set.h"

/* The files of one build. All zero has none. */
struct pe_debug_files {
    char *image, *pdb;
    char *pdb_name; /* as the image has it, or NULL */
    bool has_dwarf, has_coff_symbols;
    int64_t built_by_ns;
    struct pe_symbols symbols;
    char *shown_path;  /* by which the helper knows the image */
    unsigned shown_to; /* which start of the helper that was */
    bool has_failed, has_other_pdb;
};

/* What all modules share. Start from all zero. */
struct pe_debug {
    struct symbolizer_process *helpers[2]; /* by whether it gives linkage names */
    unsigned failure_count;
    bool is_missing;
    struct string_set strings;
};

/* The build id of an image or a PDB. False for any other file. */
bool pe_debug_build_id(const char *path, char build_id[BUILD_ID_TEXT_SIZE]);

/* Keeps an image or a PDB if it is of this build and adds something. Returns whether it did. */
bool pe_debug_files_consider(struct pe_debug_files *files, const char *path, const char *build_id);

/* Ends the search with the module's own file and those beside it. */
void pe_debug_files_complete(struct pe_debug_files *files, const char *path, const char *build_id);
void pe_debug_files_finish(struct pe_debug_files *files);

/* As debug_symbols_find, with the line of each function. All strings live as long as both. */
size_t pe_debug_find(struct pe_debug *debug, struct pe_debug_files *files, uint64_t offset,
                     const char *symbols[ADDRESS_MAX_FUNCTIONS],
                     struct source_line lines[ADDRESS_MAX_FUNCTIONS]);

/* Why debug information that was found has not been used, as a clause; or NULL. */
const char *pe_debug_problem(const struct pe_debug *debug, const struct pe_debug_files *files);

void pe_debug_finish(struct pe_debug *debug);

#include "common/symbols/debug_symbols.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <string.h>

#include "common/symbols/linux/debug_files.h"
#include "common/symbols/linux/inline_index.h"
#include "common/symbols/linux/symbol_table.h"
#include "common/util/hash.h"

struct debug_file {
    uint32_t holder; /* once sought: the module whose entry has the file, maybe an earlier one */
    bool is_elf;
    Dwarf *shared_dwarf; /* what dwz moved out of the file */
    struct symbol_table symbols;
    struct inline_index inlines;
    int64_t built_by_ns;
    bool is_from_server;
    bool is_pe; /* and so has only the following */
    struct pe_debug_files pe;
};

struct debug_symbols {
    struct debug_files search;
    struct pe_debug pe;
    ARRAY(struct debug_file) files; /* by module */
    struct map holders_by_build;    /* by the hash of its id, or without one, of its path */
};

struct debug_symbols *debug_symbols_create(const char *folder)
{
    struct debug_symbols *debug = calloc(1, sizeof *debug);
    if (debug)
        debug->search.folder = folder;
    return debug;
}

void debug_symbols_set_downloader(struct debug_symbols *debug, debug_downloader *download)
{
    debug->search.download = download;
}

void debug_symbols_set_start(struct debug_symbols *debug, uint64_t start_unix_ns)
{
    debug->search.start_unix_ns = start_unix_ns;
}

const char *debug_symbols_ignored_folder(const struct debug_symbols *debug)
{
    const struct debug_files *search = &debug->search;
    return search->has_listed_folder && !search->has_used_folder ? search->folder : NULL;
}

void debug_symbols_destroy(struct debug_symbols *debug)
{
    ARRAY_FOR_EACH (file, &debug->files) {
        inline_index_finish(&file->inlines);
        dwarf_end(file->inlines.dwarf);
        dwarf_end(file->shared_dwarf);
        symbol_table_finish(&file->symbols);
        pe_debug_files_finish(&file->pe);
    }
    pe_debug_finish(&debug->pe);
    ARRAY_FINISH(&debug->files);
    debug_files_finish(&debug->search);
    map_finish(&debug->holders_by_build);
    free(debug);
}

/* NULL if it has none. libdw maps the file, so a report holds no descriptor for each module. */
static Dwarf *take_dwarf(struct elf_file *file)
{
    Dwarf *dwarf = file->is_open ? dwarf_begin(file->fd, DWARF_C_READ) : NULL;
    if (dwarf)
        elf_cntl(dwarf_getelf(dwarf), ELF_C_FDDONE);
    elf_file_close(file);
    return dwarf;
}

/* False if the DWARF needs such a file and there is none. */
static bool attach_shared_file(struct debug_symbols *debug, struct debug_file *file,
                               const char *owner)
{
    const char *link;
    const void *id;
    ssize_t size = dwelf_dwarf_gnu_debugaltlink(file->inlines.dwarf, &link, &id);
    if (size <= 0)
        return true;
    char build_id[BUILD_ID_TEXT_SIZE];
    build_id_to_text(id, (size_t)size, build_id);
    struct found_file found;
    debug_files_find_shared(&debug->search, owner, link, build_id, &found);
    file->shared_dwarf = take_dwarf(&found.file);
    if (file->shared_dwarf)
        dwarf_setalt(file->inlines.dwarf, file->shared_dwarf);
    return file->shared_dwarf;
}

static void load(struct debug_symbols *debug, struct debug_file *file,
                 const struct module_address *address)
{
    file->is_pe = build_id_is_of_pe(address->build_id);
    if (file->is_pe) {
        debug_files_find_pe(&debug->search, address->path, address->build_id, &file->pe);
        file->built_by_ns = file->pe.built_by_ns;
        return;
    }
    struct found_file found;
    debug_files_find(&debug->search, address->path, address->build_id, &found);
    if (!found.file.is_open)
        return;
    file->is_elf = true;
    file->built_by_ns = found.built_by_ns;
    file->is_from_server = found.is_from_server;
    symbol_table_init(&file->symbols, &found.file);
    file->inlines.dwarf = take_dwarf(&found.file);
    /* Left to itself, libdw would take whatever file has the name, of any build. */
    if (file->inlines.dwarf && !attach_shared_file(debug, file, found.path)) {
        dwarf_end(file->inlines.dwarf);
        file->inlines.dwarf = NULL;
    }
}

/* Modules of one build share a file, which may take hundreds of megabytes. */
static struct debug_file *file_of(struct debug_symbols *debug, const struct module_address *address)
{
    struct debug_file *file = ARRAY_AT(&debug->files, address->module);
    if (file && !file->holder) {
        const char *build = *address->build_id ? address->build_id : address->path;
        uint64_t *holder =
            map_insert(&debug->holders_by_build, hash_bytes(HASH_SEED, build, strlen(build)));
        if (!holder)
            return NULL;
        if (!debug->files.items[*holder].is_elf && !debug->files.items[*holder].pe.image) {
            load(debug, file, address);
            *holder = address->module;
        }
        file->holder = (uint32_t)*holder;
    }
    return file ? &debug->files.items[file->holder] : NULL;
}

size_t debug_symbols_find(void *context, const struct module_address *address,
                          const char *symbols[ADDRESS_MAX_FUNCTIONS])
{
    struct debug_symbols *debug = context;
    struct debug_file *file = file_of(debug, address);
    if (!file)
        return 0;
    struct source_line lines[ADDRESS_MAX_FUNCTIONS];
    if (file->is_pe)
        return pe_debug_find(&debug->pe, &file->pe, address->offset, symbols, lines);

    const struct symbol *symbol = symbol_table_find(&file->symbols, address->offset);
    symbols[0] = symbol ? symbol->name : NULL;
    if (!file->inlines.dwarf)
        return 1;
    return 1 + inline_index_find(&file->inlines, address->offset, symbols + 1,
                                 ADDRESS_MAX_FUNCTIONS - 1);
}

struct source_line debug_symbols_line(struct debug_symbols *debug,
                                      const struct module_address *address, size_t depth)
{
    struct debug_file *file = file_of(debug, address);
    if (file && file->is_pe)
        return pe_debug_line(&debug->pe, &file->pe, address->offset, depth);
    if (!file || !file->inlines.dwarf)
        return (struct source_line){0};
    return inline_index_line(&file->inlines, address->offset, depth);
}

const char *debug_symbols_problem(const struct debug_symbols *debug, uint32_t module)
{
    uint32_t holder = module < debug->files.count ? debug->files.items[module].holder : 0;
    return holder ? pe_debug_problem(&debug->files.items[holder].pe) : NULL;
}

int64_t debug_symbols_built_by(struct debug_symbols *debug, const struct module_address *address)
{
    const struct debug_file *file = file_of(debug, address);
    return file ? file->built_by_ns : 0;
}

bool debug_symbols_download_source(struct debug_symbols *debug,
                                   const struct module_address *address, const char *source,
                                   char path[PATH_MAX])
{
    const struct debug_file *file = file_of(debug, address);
    return file && file->is_from_server && debug->search.download &&
           debug->search.download(module_name_of(address->path), address->build_id, source, path);
}

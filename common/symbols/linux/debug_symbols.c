#include "common/symbols/debug_symbols.h"

#include <elfutils/libdwelf.h>
#include <fts.h>
#include <gelf.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/symbols/linux/elf_file.h"
#include "common/symbols/linux/inline_index.h"
#include "common/symbols/linux/symbol_table.h"
#include "common/util/hash.h"
#include "common/util/text.h"

#define SYSTEM_FOLDER "/usr/lib/debug"

enum {
    MAX_FOLDER_ENTRIES = 100000
};

struct debug_file {
    uint32_t holder; /* once sought: the module whose entry has the file, maybe an earlier one */
    struct elf_file file, shared_file; /* the second holds what dwz moved out of the first */
    Dwarf *shared_dwarf;
    struct symbol_table symbols;
    struct inline_index inlines;
};

struct folder_file {
    char *path;
    char build_id[BUILD_ID_TEXT_SIZE];
};

struct debug_symbols {
    const char *folder; /* the user's, or NULL */
    bool has_listed_folder;
    bool has_used_folder;
    ARRAY(struct folder_file) folder_files;
    ARRAY(struct debug_file) files; /* by module */
    struct map holders_by_build_id; /* by its hash */
};

enum usefulness {
    HAS_NOTHING,
    HAS_SYMBOLS,
    HAS_DWARF,
};

/* The best file so far with one build id. A stripped copy has the same. */
struct file_search {
    const char *build_id;
    struct elf_file file;
    enum usefulness usefulness;
};

struct debug_symbols *debug_symbols_create(const char *folder)
{
    struct debug_symbols *debug = calloc(1, sizeof *debug);
    if (debug)
        debug->folder = folder;
    return debug;
}

const char *debug_symbols_ignored_folder(const struct debug_symbols *debug)
{
    return debug->has_listed_folder && !debug->has_used_folder ? debug->folder : NULL;
}

void debug_symbols_destroy(struct debug_symbols *debug)
{
    ARRAY_FOR_EACH (file, &debug->files) {
        inline_index_finish(&file->inlines);
        dwarf_end(file->inlines.dwarf);
        dwarf_end(file->shared_dwarf);
        symbol_table_finish(&file->symbols);
        elf_file_close(&file->file);
        elf_file_close(&file->shared_file);
    }
    ARRAY_FOR_EACH (file, &debug->folder_files)
        free(file->path);
    ARRAY_FINISH(&debug->files);
    ARRAY_FINISH(&debug->folder_files);
    map_finish(&debug->holders_by_build_id);
    free(debug);
}

static enum usefulness judge(Elf *elf)
{
    enum usefulness usefulness = HAS_NOTHING;
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return usefulness;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && strcmp(name, ".debug_info") == 0)
            return HAS_DWARF;
        if (name && header.sh_type == SHT_SYMTAB)
            usefulness = HAS_SYMBOLS;
    }
    return usefulness;
}

static void consider(struct file_search *search, const char *format, ...) PRINTF_LIKE(2, 3);
static void consider(struct file_search *search, const char *format, ...)
{
    char buffer[PATH_MAX];
    struct text path = TEXT_IN(buffer);
    TEXT_APPEND_ARGUMENTS(&path, format);

    struct elf_file file;
    if (search->usefulness == HAS_DWARF ||
        !elf_file_open(&file, buffer, search->build_id, ELF_C_READ_MMAP))
        return;
    enum usefulness usefulness = judge(file.elf);
    if (usefulness <= search->usefulness) {
        elf_file_close(&file);
        return;
    }
    elf_file_close(&search->file);
    search->file = file;
    search->usefulness = usefulness;
}

static void list_file(struct debug_symbols *debug, const char *path)
{
    struct elf_file file;
    struct folder_file listed = {0};
    if (!elf_file_open(&file, path, "", ELF_C_READ_MMAP))
        return;
    elf_file_build_id(&file, listed.build_id);
    elf_file_close(&file);
    listed.path = strdup(path);
    if (!listed.path || !ARRAY_PUSH(&debug->folder_files, listed))
        free(listed.path);
}

/* Files are known by their build id alone, so they may have any name and lie at any depth. */
static void list_folder(struct debug_symbols *debug)
{
    debug->has_listed_folder = true;
    char *roots[] = {(char *)debug->folder, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!walk)
        return;
    const FTSENT *entry;
    for (int count = 0; count < MAX_FOLDER_ENTRIES && (entry = fts_read(walk)); count++) {
        size_t length = entry->fts_namelen;
        bool is_object = length > 2 && strcmp(entry->fts_name + length - 2, ".o") == 0;
        if ((entry->fts_info == FTS_F || entry->fts_info == FTS_SL) && !is_object)
            list_file(debug, entry->fts_path);
    }
    fts_close(walk);
}

static void consider_user_folder(struct debug_symbols *debug, struct file_search *search)
{
    if (!debug->has_listed_folder)
        list_folder(debug);
    consider(search, "%s/.build-id/%.2s/%s.debug", debug->folder, search->build_id,
             search->build_id + 2);
    ARRAY_FOR_EACH (file, &debug->folder_files) {
        if (strcmp(file->build_id, search->build_id) == 0)
            consider(search, "%s", file->path);
    }
    debug->has_used_folder |= search->usefulness != HAS_NOTHING;
}

static struct elf_file find_file(struct debug_symbols *debug, const char *build_id,
                                 const char *path)
{
    struct file_search search = {build_id};
    if (strlen(build_id) < 4 || build_id[strspn(build_id, "0123456789abcdef")])
        return search.file;
    if (debug->folder)
        consider_user_folder(debug, &search);
    consider(&search, "%s", path);
    consider(&search, SYSTEM_FOLDER "/.build-id/%.2s/%s.debug", build_id, build_id + 2);
    consider(&search, "%s.debug", path);
    consider(&search, "%.*s.debug/%s.debug", (int)(basename(path) - path), path, basename(path));
    return search.file;
}

static void attach_shared_file(struct debug_symbols *debug, struct debug_file *file)
{
    const char *path;
    const void *id;
    ssize_t size = dwelf_dwarf_gnu_debugaltlink(file->inlines.dwarf, &path, &id);
    if (size <= 0)
        return;
    char build_id[BUILD_ID_TEXT_SIZE];
    build_id_to_text(id, (size_t)size, build_id);
    file->shared_file = find_file(debug, build_id, path);
    file->shared_dwarf = dwarf_begin_elf(file->shared_file.elf, DWARF_C_READ, NULL);
    if (file->shared_dwarf)
        dwarf_setalt(file->inlines.dwarf, file->shared_dwarf);
    elf_file_stop_reading(&file->shared_file);
}

static void load(struct debug_symbols *debug, struct debug_file *file,
                 const struct module_address *address)
{
    file->file = find_file(debug, address->build_id, address->path);
    if (!file->file.elf)
        return;
    symbol_table_init(&file->symbols, file->file.elf);
    file->inlines.dwarf = dwarf_begin_elf(file->file.elf, DWARF_C_READ, NULL);
    if (file->inlines.dwarf)
        attach_shared_file(debug, file);
    elf_file_stop_reading(&file->file);
}

/* Modules with one build id share a file, which may take hundreds of megabytes. */
static struct debug_file *file_of(struct debug_symbols *debug, const struct module_address *address)
{
    struct debug_file *file = ARRAY_AT(&debug->files, address->module);
    if (file && !file->holder) {
        uint64_t key = hash_bytes(HASH_SEED, address->build_id, strlen(address->build_id));
        uint64_t *holder = map_insert(&debug->holders_by_build_id, key);
        if (!holder)
            return NULL;
        if (!debug->files.items[*holder].file.elf) {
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
    struct debug_file *file = file_of(context, address);
    if (!file)
        return 0;

    const struct symbol *symbol = symbol_table_find(&file->symbols, address->offset);
    symbols[0] = symbol ? symbol->name : NULL;
    if (!file->inlines.dwarf)
        return 1;
    return 1 + inline_index_find(&file->inlines, address->offset, symbols + 1,
                                 ADDRESS_MAX_FUNCTIONS - 1);
}

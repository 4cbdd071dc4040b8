#include "common/symbols/linux/debug_files.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "common/os/file.h"
#include "common/util/text.h"

#define SYSTEM_FOLDER "/usr/lib/debug"

enum {
    MAX_FOLDER_ENTRIES = 100000
};

enum usefulness {
    HAS_NOTHING,
    HAS_SYMBOLS,
    HAS_DWARF,
};

/* The best file so far of one build. A stripped copy is of the same. */
struct file_search {
    const char *build_id;    /* may be empty */
    char link[NAME_MAX + 1]; /* the module's .gnu_debuglink, or empty */
    uint32_t link_crc;
    struct found_file *best;
    enum usefulness usefulness;
};

void debug_files_finish(struct debug_files *files)
{
    debug_folder_finish(&files->folder_files);
}

static enum usefulness judge(const struct elf_file *file)
{
    /* A file that dwz made may hold nothing but strings. */
    if (elf_file_section_named(file, ".debug_info") ||
        elf_file_section_named(file, ".zdebug_info") || elf_file_section_named(file, ".debug_str"))
        return HAS_DWARF;
    return elf_file_section_of_type(file, SHT_SYMTAB) ? HAS_SYMBOLS : HAS_NOTHING;
}

/* Takes over a file of the right build. */
static bool keep_if_better(struct file_search *search, struct elf_file *file, const char *path)
{
    struct found_file *best = search->best;
    int64_t modified_ns = os_input_status(file->fd).modified_ns;
    /* Systems that build reproducibly, such as Nix and OSTree, set the time to 0 or 1 s. */
    if (modified_ns > (int64_t)NS_PER_S && (!best->built_by_ns || modified_ns < best->built_by_ns))
        best->built_by_ns = modified_ns;

    enum usefulness usefulness = judge(file);
    if (usefulness <= search->usefulness) {
        elf_file_close(file);
        return false;
    }
    elf_file_close(&best->file);
    best->file = *file;
    snprintf(best->path, sizeof best->path, "%s", path);
    search->usefulness = usefulness;
    return true;
}

/* The checksum of .gnu_debuglink. libdw keeps its own to itself. */
static bool has_crc32(const struct elf_file *file, uint32_t wanted)
{
    uint32_t table[256], crc = UINT32_MAX;
    for (uint32_t i = 0; i < COUNT_OF(table); i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
    }
    uint8_t bytes[16384];
    for (uint64_t position = 0; position < file->size; position += sizeof bytes) {
        size_t size = (size_t)MIN(file->size - position, sizeof bytes);
        if (!elf_file_read(file, position, bytes, size))
            return false;
        for (size_t i = 0; i < size; i++)
            crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xff];
    }
    return ~crc == wanted;
}

static bool is_of_the_build(const struct file_search *search, const struct elf_file *file)
{
    if (*file->build_id && *search->build_id)
        return strcmp(file->build_id, search->build_id) == 0;
    return *search->link && has_crc32(file, search->link_crc);
}

static bool consider(struct file_search *search, const char *format, ...) PRINTF_LIKE(2, 3);
static bool consider(struct file_search *search, const char *format, ...)
{
    char buffer[PATH_MAX];
    struct text path = TEXT_IN(buffer);
    TEXT_APPEND_ARGUMENTS(&path, format);

    struct elf_file file;
    if (search->usefulness == HAS_DWARF || !elf_file_open(&file, buffer, ""))
        return false;
    if (is_of_the_build(search, &file))
        return keep_if_better(search, &file, buffer);
    elf_file_close(&file);
    return false;
}

/* The time of the last change of status, since a copy or a package may keep an old file's mtime. */
static bool is_unchanged_since(const struct elf_file *file, uint64_t unix_ns)
{
    struct stat status;
    return fstat(file->fd, &status) == 0 &&
           (uint64_t)status.st_ctim.tv_sec * NS_PER_S + (uint64_t)status.st_ctim.tv_nsec < unix_ns;
}

/* The section holds a file's name, and ends with that file's checksum. */
static void read_link(struct file_search *search, const struct elf_file *file)
{
    const struct elf_section *section = elf_file_section_named(file, ".gnu_debuglink");
    char *link = elf_file_load_section(file, section);
    if (link && strlen(link) + sizeof search->link_crc < section->size) {
        snprintf(search->link, sizeof search->link, "%s", link);
        memcpy(&search->link_crc, link + section->size - sizeof search->link_crc,
               sizeof search->link_crc);
    }
    free(link);
}

/* Opens the file that was run, if it still is that one, and reads its link. */
static struct elf_file open_module(const struct debug_files *files, struct file_search *search,
                                   const char *path)
{
    struct elf_file file;
    if (!elf_file_open(&file, path, search->build_id))
        return file;
    if (!*search->build_id && !is_unchanged_since(&file, files->start_unix_ns)) {
        elf_file_close(&file);
        return file;
    }
    read_link(search, &file);
    return file;
}

static void list_file(struct debug_files *files, const char *path)
{
    struct elf_file file;
    char build_id[BUILD_ID_TEXT_SIZE] = "";
    if (elf_file_open(&file, path, ""))
        memcpy(build_id, file.build_id, sizeof build_id);
    else if (!pe_debug_build_id(path, build_id))
        return;
    elf_file_close(&file);
    debug_folder_add(&files->folder_files, path, build_id);
}

static void list_folder(struct debug_files *files)
{
    files->has_listed_folder = true;
    char *roots[] = {(char *)files->folder, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);
    if (!walk)
        return;
    const FTSENT *entry;
    for (int count = 0; count < MAX_FOLDER_ENTRIES && (entry = fts_read(walk)); count++) {
        size_t length = entry->fts_namelen;
        bool is_object = length > 2 && strcmp(entry->fts_name + length - 2, ".o") == 0;
        if ((entry->fts_info == FTS_F || entry->fts_info == FTS_SL) && !is_object)
            list_file(files, entry->fts_path);
    }
    fts_close(walk);
}

static void consider_by_build_id(struct file_search *search, const char *folder)
{
    if (*search->build_id)
        consider(search, "%s/.build-id/%.2s/%s.debug", folder, search->build_id,
                 search->build_id + 2);
}

/* Files may lie at any depth, and those with a build id may have any name. */
static void consider_user_folder(struct debug_files *files, struct file_search *search)
{
    if (!files->folder)
        return;
    if (!files->has_listed_folder)
        list_folder(files);
    consider_by_build_id(search, files->folder);
    ARRAY_FOR_EACH (file, &files->folder_files) {
        if ((*file->build_id && strcmp(file->build_id, search->build_id) == 0) ||
            strcmp(basename(file->path), search->link) == 0)
            consider(search, "%s", file->path);
    }
    files->has_used_folder |= search->usefulness != HAS_NOTHING;
}

static int folder_length(const char *path)
{
    return (int)(basename(path) - path);
}

static void consider_beside(struct file_search *search, const char *path, const char *name,
                            const char *suffix)
{
    int length = folder_length(path);
    consider(search, "%.*s%s%s", length, path, name, suffix);
    consider(search, "%.*s.debug/%s%s", length, path, name, suffix);
    consider(search, SYSTEM_FOLDER "%.*s%s%s", length, path, name, suffix);
}

/* The places are those of debuginfod-client-config(7). */
static bool consider_download_cache(struct file_search *search)
{
    const char *cache = getenv("DEBUGINFOD_CACHE_PATH"), *caches = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME"), *id = search->build_id;
    if (cache)
        return consider(search, "%s/%s/debuginfo", cache, id);
    if (home && consider(search, "%s/.debuginfod_client_cache/%s/debuginfo", home, id))
        return true;
    if (caches)
        return consider(search, "%s/debuginfod_client/%s/debuginfo", caches, id);
    return home && consider(search, "%s/.cache/debuginfod_client/%s/debuginfo", home, id);
}

static void consider_server(const struct debug_files *files, struct file_search *search,
                            const char *path)
{
    const char *servers = getenv("DEBUGINFOD_URLS"), *name = module_name_of(path);
    if (!servers || !*servers || !*search->build_id || module_is_drawprof(name) || name[0] == '[')
        return;
    char copy[PATH_MAX];
    search->best->is_from_server =
        consider_download_cache(search) ||
        (search->usefulness != HAS_DWARF && files->download &&
         files->download(name, search->build_id, NULL, copy) && consider(search, "%s", copy));
}

/* It comes from a capture or a file, and becomes part of paths and URLs. */
static bool is_sound_build_id(const char *build_id)
{
    return strlen(build_id) >= 4 && !build_id[strspn(build_id, "0123456789abcdef")];
}

void debug_files_find(struct debug_files *files, const char *path, const char *build_id,
                      struct found_file *found)
{
    *found = (struct found_file){0};
    if (*build_id && !is_sound_build_id(build_id))
        return;
    struct file_search search = {build_id, .best = found};
    struct elf_file module = open_module(files, &search, path);
    consider_user_folder(files, &search);
    if (module.is_open)
        keep_if_better(&search, &module, path);
    consider_by_build_id(&search, SYSTEM_FOLDER);
    if (*search.link)
        consider_beside(&search, path, search.link, "");
    consider_beside(&search, path, basename(path), ".debug");
    consider_server(files, &search, path);
}

void debug_files_find_pe(struct debug_files *files, const char *path, const char *build_id,
                         struct pe_debug_files *found)
{
    if (files->folder && !files->has_listed_folder)
        list_folder(files);
    files->has_used_folder |= pe_debug_files_find(found, &files->folder_files, path, build_id);
}

void debug_files_find_shared(struct debug_files *files, const char *owner, const char *link,
                             const char *build_id, struct found_file *found)
{
    *found = (struct found_file){0};
    char real_owner[PATH_MAX];
    if (!is_sound_build_id(build_id) || !os_follow_link(owner, real_owner))
        return;
    struct file_search search = {build_id, .best = found};
    consider_user_folder(files, &search);
    consider(&search, "%.*s%s", link[0] == '/' ? 0 : folder_length(real_owner), real_owner, link);
    consider_by_build_id(&search, SYSTEM_FOLDER);
    consider_server(files, &search, link);
}

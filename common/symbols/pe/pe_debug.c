#include "common/symbols/pe/pe_debug.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/os/file.h"
#include "common/symbols/pe/pdb_file.h"
#include "common/symbols/pe/symbolizer_process.h"
#include "common/util/macros.h"

enum {
    MAX_FAILURES = 3, /* each may have cost the helper's whole time limit */
    MAX_ANSWER_FUNCTIONS = 1024,
};

bool pe_debug_build_id(const char *path, char build_id[BUILD_ID_TEXT_SIZE])
{
    struct pe_file file;
    if (!pe_file_open(&file, path))
        return pdb_file_build_id(path, build_id);
    pe_file_build_id(&file, build_id);
    pe_file_close(&file);
    return true;
}

static void replace(char **string, const char *value)
{
    free(*string);
    *string = value ? strdup(value) : NULL;
}

static bool keep_image(struct pe_debug_files *files, const struct pe_file *file, const char *path)
{
    bool has_dwarf = pe_file_has_dwarf(file), has_coff_symbols = file->symbol_count > 0;
    if (files->image &&
        2 * has_dwarf + has_coff_symbols <= 2 * files->has_dwarf + files->has_coff_symbols)
        return false;
    char pdb_name[PDB_PATH_SIZE];
    replace(&files->image, path);
    replace(&files->pdb_name, pe_file_pdb_name(file, pdb_name) ? pdb_name : NULL);
    files->has_dwarf = has_dwarf;
    files->has_coff_symbols = has_coff_symbols;
    files->built_by_ns = os_input_status(file->input).modified_ns;
    pe_symbols_finish(&files->symbols);
    pe_symbols_init(&files->symbols, file);
    return true;
}

bool pe_debug_files_consider(struct pe_debug_files *files, const char *path, const char *build_id)
{
    char found[BUILD_ID_TEXT_SIZE];
    struct pe_file file;
    if (!pe_file_open(&file, path)) {
        if (files->pdb || !pdb_file_build_id(path, found))
            return false;
        files->has_other_pdb = strcmp(found, build_id) != 0;
        replace(&files->pdb, files->has_other_pdb ? NULL : path);
        return files->pdb;
    }
    pe_file_build_id(&file, found);
    bool is_kept = strcmp(found, build_id) == 0 && keep_image(files, &file, path);
    pe_file_close(&file);
    return is_kept;
}

void pe_debug_files_complete(struct pe_debug_files *files, const char *path, const char *build_id)
{
    char other[PATH_MAX];
    const char *name = module_name_of(path), *dot = strrchr(name, '.');
    pe_debug_files_consider(files, path, build_id);
    snprintf(other, sizeof other, "%s.debug", path);
    pe_debug_files_consider(files, other, build_id);
    if (!files->pdb_name)
        return;
    snprintf(other, sizeof other, "%.*s%s", (int)(name - path), path, files->pdb_name);
    pe_debug_files_consider(files, other, build_id);
    snprintf(other, sizeof other, "%.*s.pdb", dot ? (int)(dot - path) : 0, path);
    if (dot)
        pe_debug_files_consider(files, other, build_id);
}

void pe_debug_files_finish(struct pe_debug_files *files)
{
    free(files->image);
    free(files->pdb);
    free(files->pdb_name);
    free(files->shown_path);
    pe_symbols_finish(&files->symbols);
}

/* The helper prefers a PDB that the image names to its DWARF, and would look for that itself. */
static bool has_debug_information(const struct pe_debug_files *files)
{
    return files->image && (files->pdb_name ? files->pdb != NULL : files->has_dwarf);
}

/* NULL for the helper's "??". */
static const char *keep_string(struct pe_debug *debug, const char *string)
{
    if (!*string || strcmp(string, "??") == 0)
        return NULL;
    return string_set_get(&debug->strings, string_set_add(&debug->strings, string));
}

/* FILE:LINE:COLUMN */
static struct source_line parse_line(struct pe_debug *debug, char *text)
{
    char *colon = NULL;
    for (int i = 0; i < 2 && (colon = strrchr(text, ':')); i++)
        *colon = '\0';
    if (!colon)
        return (struct source_line){0};
    return (struct source_line){keep_string(debug, text), (uint32_t)strtoul(colon + 1, NULL, 10)};
}

struct answer {
    size_t count;
    const char *symbols[MAX_ANSWER_FUNCTIONS]; /* innermost first */
    struct source_line lines[MAX_ANSWER_FUNCTIONS];
};

/* The answer is the offset, two lines for each function, and an empty one. */
static bool ask(struct pe_debug *debug, struct symbolizer_process *helper, const char *path,
                uint64_t offset, struct answer *answer)
{
    char question[PATH_MAX + 32];
    snprintf(question, sizeof question, "\"%s\" 0x%" PRIx64 "\n", path, offset);
    char *line =
        symbolizer_process_write(helper, question) ? symbolizer_process_read_line(helper) : NULL;
    if (!line || strncmp(line, "0x", 2) != 0 || strtoumax(line, NULL, 16) != offset)
        return false;
    /* The first name is empty where a PDB has none. */
    while ((line = symbolizer_process_read_line(helper)) && (*line || !answer->count) &&
           answer->count < MAX_ANSWER_FUNCTIONS) {
        answer->symbols[answer->count] = keep_string(debug, line);
        if (!(line = symbolizer_process_read_line(helper)))
            break;
        answer->lines[answer->count++] = parse_line(debug, line);
    }
    return line && !*line;
}

static void stop_helpers(struct pe_debug *debug)
{
    for (size_t i = 0; i < COUNT_OF(debug->helpers); i++) {
        if (debug->helpers[i])
            symbolizer_process_stop(debug->helpers[i]);
        debug->helpers[i] = NULL;
    }
}

static bool look_up(struct pe_debug *debug, struct pe_debug_files *files, uint64_t offset,
                    struct answer *answer)
{
    files->has_failed |= debug->failure_count == MAX_FAILURES;
    if (debug->is_missing || files->has_failed)
        return false;

    /*
     * A PDB's plain names have their scopes. For a linkage name the helper takes the nearest
     * symbol, which without COFF symbols is any export.
     */
    bool gives_linkage_names = !files->pdb_name && files->has_coff_symbols;
    struct symbolizer_process **helper = &debug->helpers[gives_linkage_names];
    if (!*helper && !(*helper = symbolizer_process_start(gives_linkage_names))) {
        debug->is_missing = true;
        return false;
    }
    if (files->shown_to != debug->failure_count + 1) {
        files->shown_to = debug->failure_count + 1;
        replace(&files->shown_path,
                symbolizer_process_show(*helper, files->image, files->pdb_name ? files->pdb : NULL,
                                        files->pdb_name));
    }
    files->has_failed =
        !files->shown_path || !ask(debug, *helper, files->shown_path, offset, answer);
    symbolizer_process_hide(*helper);
    if (files->has_failed) {
        debug->failure_count++;
        stop_helpers(debug);
    }
    return !files->has_failed;
}

size_t pe_debug_find(struct pe_debug *debug, struct pe_debug_files *files, uint64_t offset,
                     const char *symbols[ADDRESS_MAX_FUNCTIONS],
                     struct source_line lines[ADDRESS_MAX_FUNCTIONS])
{
    const struct pe_symbol *symbol = pe_symbols_find(&files->symbols, offset, 0);
    symbols[0] = symbol ? symbol->name : NULL;
    lines[0] = (struct source_line){0};
    struct answer answer;
    answer.count = 0;
    if (!has_debug_information(files) || !look_up(debug, files, offset, &answer))
        return 1;

    size_t count = 0;
    for (size_t i = answer.count; i-- > 0 && count < ADDRESS_MAX_FUNCTIONS;) {
        /* Where DWARF has nothing, the helper still gives the nearest symbol. */
        const char *name = files->pdb_name || answer.lines[i].file ? answer.symbols[i] : NULL;
        if (count && !name)
            break;
        if (count || !symbol)
            symbols[count] = name;
        lines[count++] = answer.lines[i].line ? answer.lines[i] : (struct source_line){0};
    }
    return MAX(count, 1);
}

const char *pe_debug_problem(const struct pe_debug *debug, const struct pe_debug_files *files)
{
    if (files->pdb && !files->image)
        return "its PDB is of use only with the module's own file, so put that into --debug-dir "
               "too";
    if (!has_debug_information(files) && files->has_other_pdb)
        return "the PDB beside it is of another build, so give --debug-dir a folder with the right "
               "one";
    if (!has_debug_information(files))
        return NULL;
    if (debug->is_missing)
        return "install llvm-symbolizer (in the package llvm), which reads its debug information";
    return files->has_failed ? "llvm-symbolizer failed on its debug information" : NULL;
}

void pe_debug_finish(struct pe_debug *debug)
{
    stop_helpers(debug);
    string_set_finish(&debug->strings);
}

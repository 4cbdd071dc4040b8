#include "cli/report/source_files.h"

#include <stdlib.h>
#include <string.h>

#include "common/os/file.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

/* The names come from a debug file, and may be those of any file. */
#define MAX_BYTES (UINT64_C(64) << 20)

static bool read_file(struct source_files *sources, struct source_file *file, const char *path)
{
    struct os_file_status status = os_file_status_of(path);
    if (status.kind != OS_FILE_REGULAR || status.size > MAX_BYTES - sources->bytes_read)
        return false;
    int input = os_input_open(path, false);
    if (input < 0)
        return false;
    file->bytes = CHECK_ALLOC(calloc((size_t)status.size + 1, 1));
    size_t size = 0;
    for (ptrdiff_t got = 1; got > 0 && size < status.size; size += (size_t)MAX(got, 0))
        got = os_input_read(input, file->bytes + size, (size_t)status.size - size);
    os_input_close(input);
    sources->bytes_read += size;

    for (size_t i = 0; i < size; i++) {
        if (i == 0 || file->bytes[i - 1] == '\n')
            CHECK_ALLOC(ARRAY_PUSH(&file->line_starts, (uint32_t)i));
    }
    file->path = CHECK_ALLOC(strdup(path));
    text_make_utf8(file->path);
    return true;
}

/* The longest end of the name that is a file under the user's folder; else the name itself. */
static void find_on_disk(char path[PATH_MAX], const char *folder, const char *name)
{
    for (const char *end = name; folder && *end; end += strcspn(end, "/")) {
        end += strspn(end, "/");
        if (snprintf(path, PATH_MAX, "%s/%s", folder, end) < PATH_MAX &&
            os_file_kind_of(path) == OS_FILE_REGULAR)
            return;
    }
    snprintf(path, PATH_MAX, "%s", name);
}

static void load(struct source_files *sources, struct source_file *file,
                 const struct line_time *line)
{
    struct debug_symbols *debug = samples_debug_symbols(sources->samples);
    char path[PATH_MAX];
    find_on_disk(path, sources->folder, line->at.file);
    if (read_file(sources, file, path)) {
        int64_t built_by_ns = debug_symbols_built_by(debug, &line->address);
        file->is_newer = built_by_ns && os_file_status_of(path).modified_ns > built_by_ns;
    } else if (debug_symbols_download_source(debug, &line->address, line->at.file, path)) {
        read_file(sources, file, path);
    }
}

const struct source_file *source_files_get(struct source_files *sources,
                                           const struct line_time *line)
{
    uint32_t number = CHECK_ALLOC(string_set_add(&sources->names, line->at.file));
    struct source_file *file = CHECK_ALLOC(ARRAY_AT(&sources->files, number - 1));
    if (!file->name) {
        file->name = line->at.file;
        load(sources, file, line);
    }
    return file;
}

void source_files_finish(struct source_files *sources)
{
    ARRAY_FOR_EACH (file, &sources->files) {
        free(file->path);
        free(file->bytes);
        ARRAY_FINISH(&file->line_starts);
    }
    ARRAY_FINISH(&sources->files);
    string_set_finish(&sources->names);
}

bool source_file_line(const struct source_file *file, uint32_t line, char text[SOURCE_LINE_SIZE])
{
    text[0] = '\0';
    if (line == 0 || line > file->line_starts.count)
        return false;
    const char *next = file->bytes + file->line_starts.items[line - 1];
    next += strspn(next, " \t");
    size_t length = 0;
    for (; length + 1 < SOURCE_LINE_SIZE && *next && *next != '\n'; next++)
        text[length++] = (char)(*next == '\t' || *next == '\r' ? ' ' : *next);
    while (length && text[length - 1] == ' ')
        length--;
    text[length] = '\0';
    text_make_printable(text);
    return true;
}

#include "cli/captures/captures.h"

#include <stdio.h>
#include <string.h>

#include "analysis/profile.h"
#include "cli/ui/messages.h"
#include "cli/ui/terminal.h"
#include "common/capture/location.h"
#include "common/util/checked_alloc.h"

struct capture_search {
    const char *folder, *prefix, *suffix;
    capture_list found;
};

static bool has_ends(const char *name, const char *prefix, const char *suffix)
{
    size_t length = strlen(name);
    return strncmp(name, prefix, strlen(prefix)) == 0 && length >= strlen(suffix) &&
           strcmp(name + length - strlen(suffix), suffix) == 0;
}

static void add_if_it_matches(const char *name, void *context)
{
    struct capture_search *search = context;
    struct found_capture capture;
    if (!has_ends(name, search->prefix, search->suffix) ||
        snprintf(capture.path, PATH_MAX, "%s%s", search->folder, name) >= PATH_MAX)
        return;
    capture.status = os_file_status_of(capture.path);
    if (capture.status.kind == OS_FILE_REGULAR)
        CHECK_ALLOC(ARRAY_PUSH(&search->found, capture));
}

static int compare_newest_first(const void *a, const void *b)
{
    const struct found_capture *first = a, *second = b;
    return COMPARE(second->status.modified_ns, first->status.modified_ns);
}

capture_list captures_in(const char *folder, const char *prefix, const char *suffix)
{
    struct capture_search search = {folder, prefix, suffix};
    os_list_folder(folder, add_if_it_matches, &search);
    ARRAY_SORT(&search.found, compare_newest_first);
    return search.found;
}

const char *capture_name(const char *path)
{
    return capture_is_standard_input(path) ? "standard input" : path;
}

void capture_check_operand(const char *command, const char *path)
{
    if (capture_is_standard_input(path) && terminal_is_interactive(stdin))
        usage_error(command, "- reads a capture from a pipe, but the standard input is a terminal");
}

enum capture_status capture_open(struct capture_reader *reader, const char *path)
{
    return capture_is_standard_input(path) ? capture_reader_open_standard_input(reader)
                                           : capture_reader_open(reader, path);
}

bool is_capture(const char *path)
{
    return os_file_begins_with(path, CAPTURE_MAGIC);
}

bool capture_read_origin(const char *path, struct capture_origin *origin)
{
    struct capture_reader reader;
    struct record record;
    struct run_info run = {0};
    if (capture_reader_open(&reader, path) != CAPTURE_OK)
        return false;
    bool found = capture_reader_next(&reader, &record) == CAPTURE_OK &&
                 record.kind == RECORD_PROCESS && run_info_add(&run, &record, true);
    origin->pid = run.process.pid;
    origin->start_unix_ns = run.process.start_unix_ns;
    snprintf(origin->run_id, sizeof origin->run_id, "%s", found ? run.process.run_id : "");
    run_info_finish(&run);
    capture_reader_close(&reader);
    return found;
}

bool capture_find_newest(const char *folder, uint32_t pid, char path[PATH_MAX])
{
    capture_list captures = captures_in(folder, "", CAPTURE_SUFFIX);
    bool found = false;
    for (size_t i = 0; i < captures.count && !found; i++) {
        struct capture_origin origin;
        memcpy(path, captures.items[i].path, PATH_MAX);
        found = !pid || (capture_read_origin(path, &origin) && origin.pid == pid);
    }
    ARRAY_FINISH(&captures);
    return found;
}

const char *capture_or_newest(const char *path)
{
    static char newest[PATH_MAX];
    char folder[PATH_MAX];
    if (path)
        return path;
    if (!capture_default_folder(folder))
        fail("name a capture: there is no default folder without " OS_STATE_VARIABLES);
    if (!capture_find_newest(folder, 0, newest))
        fail(NO_CAPTURE_MESSAGE, folder);
    return newest;
}

#include "cli/captures/output.h"

#include <errno.h>
#include <string.h>

#include "cli/captures/draft.h"
#include "cli/ui/messages.h"
#include "common/capture/signature.h"
#include "common/os/file.h"
#include "common/settings/settings.h"

static struct {
    char path[PATH_MAX]; /* "" for none */
    char destination[PATH_MAX];
    FILE *stream;
} draft;

bool output_is_standard(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

void output_check_name(const char *command, const char *option, const char *path)
{
    if (output_is_standard(path))
        return;
    if (!path[0])
        usage_error(command, "%s needs a value", option);
    if (is_mistaken_for_path(path))
        usage_error(command,
                    "%s: \"%s\" is not valid: use a path, or - for standard output; for a file of "
                    "that name, put ./ first",
                    option, path);
}

static _Noreturn void fail_to_write(const char *path)
{
    fail("cannot write %s: %s", path, strerror(errno));
}

static void refuse_capture(const char *path)
{
    const char *protection = signature_protection(path);
    if (protection)
        fail("%s %s, and is not overwritten; name another file for the output", path, protection);
}

static void remove_draft(void)
{
    if (draft.stream)
        fclose(draft.stream);
    if (draft.path[0])
        os_remove(draft.path);
    draft.stream = NULL;
    draft.path[0] = '\0';
}

/* False where the output must be written in place: a pipe, say, or a folder that is not ours. */
static bool begin_draft(const char *path)
{
    enum os_file_kind kind = os_file_kind_of(path);
    bool may_replace =
        kind == OS_FILE_REGULAR ? os_file_is_writable(path) : kind == OS_FILE_MISSING;
    if (!may_replace || os_names_descriptor(path) || !os_follow_link(path, draft.destination))
        return false;
    char claimed[PATH_MAX];
    draft_remove_on_signal(draft.path);
    if (!os_claim_numbered_name(draft.destination, "part", claimed)) {
        if (errno == ENOSPC)
            fail_to_write(path);
        return false;
    }
    memcpy(draft.path, claimed, sizeof claimed);
    atexit(remove_draft);
    return true;
}

static bool close_stream(FILE *out)
{
    bool is_whole = fflush(out) == 0 && !ferror(out);
    return fclose(out) == 0 && is_whole;
}

/* For a file that can be written but not replaced, such as one that is mounted into a container. */
static bool copy_draft(void)
{
    int input = os_input_open(draft.path, false);
    FILE *out = input < 0 ? NULL : os_stream_create(draft.destination);
    char bytes[65536];
    ptrdiff_t count = -1;
    while (out && !ferror(out) && (count = os_input_read(input, bytes, sizeof bytes)) > 0)
        fwrite(bytes, 1, (size_t)count, out);
    if (input >= 0)
        os_input_close(input);
    return out && close_stream(out) && count == 0;
}

static void finish_draft(const char *path)
{
    /* A recording may have begun under that name meanwhile. */
    refuse_capture(path);
    draft_take_permissions(draft.path, draft.destination);
    if (os_rename(draft.path, draft.destination))
        draft.path[0] = '\0';
    else if (!copy_draft())
        fail_to_write(path);
    remove_draft();
}

FILE *output_open(const char *path)
{
    if (output_is_standard(path))
        return stdout;
    refuse_capture(path);
    bool has_draft = begin_draft(path);
    FILE *out = os_stream_create(has_draft ? draft.path : path);
    if (!out)
        fail_to_write(path);
    draft.stream = has_draft ? out : NULL;
    return out;
}

void output_close(const char *path, FILE *out)
{
    draft.stream = NULL;
    if (out != stdout && !close_stream(out))
        fail_to_write(path);
    if (draft.path[0])
        finish_draft(path);
}

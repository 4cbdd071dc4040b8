#include <errno.h>
#include <string.h>

#include "cli/captures/captures.h"
#include "cli/commands.h"
#include "cli/control/request.h"
#include "cli/control/save.h"
#include "cli/options/options.h"
#include "cli/ui/messages.h"
#include "common/capture/location.h"
#include "common/settings/settings.h"

#define ACTION_NAMES "mark, pause, resume, hud or save"

static const char usage[] =
    "usage: drawprof control ACTION [--capture FILE]\n\n"
    "Acts on a program that is being recorded, and returns once that has been done.\n\n"
    "  mark [TEXT]  mark this moment; with --keep, the 5 s before it stay\n"
    "  pause        record nothing until resume\n"
    "  resume       record again\n"
    "  hud          show or hide the panel\n"
    "  save OUT     copy the capture as it is now to a new file\n";

static const char *const action_names[] = {
    [CONTROL_MARK] = "mark", [CONTROL_PAUSE] = "pause", [CONTROL_RESUME] = "resume",
    [CONTROL_HUD] = "hud",   [CONTROL_SAVE] = "save",
};

static enum control_action parse_action(const char *command, char **operands)
{
    if (!operands[0])
        usage_error(command, "say what to do: " ACTION_NAMES);
    size_t action = 0;
    while (action < COUNT_OF(action_names) && strcmp(operands[0], action_names[action]) != 0)
        action++;
    if (action == COUNT_OF(action_names))
        usage_error(command, "there is no action \"%s\"; use " ACTION_NAMES, operands[0]);

    const char *argument = operands[1];
    if (action == CONTROL_SAVE && (!argument || !*argument || operands[2]))
        usage_error(command, "save takes the name of one new file");
    if (action == CONTROL_SAVE && is_mistaken_for_path(argument))
        usage_error(command, "save writes a file, not a stream; for one named %s, put ./ first",
                    argument);
    if (action == CONTROL_MARK && argument && operands[2])
        usage_error(command, "mark takes one text; put quotes around several words");
    if (action == CONTROL_MARK && argument && strlen(argument) >= CAPTURE_MAX_NAME_SIZE)
        usage_error(command, "a mark's text may have at most %d bytes", CAPTURE_MAX_NAME_SIZE - 1);
    if (action != CONTROL_SAVE && action != CONTROL_MARK && argument)
        usage_error(command, "%s takes no \"%s\"; name a capture with --capture", operands[0],
                    argument);
    return (enum control_action)action;
}

static bool is_pipe(const char *path)
{
    return capture_is_standard_input(path) || os_file_kind_of(path) == OS_FILE_OTHER;
}

static bool may_be_running(const char *path)
{
    return !is_pipe(path) && os_file_lock_state(path) != OS_FILE_UNLOCKED;
}

/* By their starts, since all that run have just been written. One that has ended can be saved. */
static const char *find_newest(enum control_action action)
{
    static char path[PATH_MAX];
    char folder[PATH_MAX];
    if (!capture_default_folder(folder))
        fail("name a capture with --capture: there is no default folder "
             "without " OS_STATE_VARIABLES);
    capture_list captures = captures_in(folder, "", CAPTURE_SUFFIX);
    struct capture_origin origin, newest = {0};
    ARRAY_FOR_EACH (capture, &captures) {
        if (os_file_is_mine(capture->status) && may_be_running(capture->path) &&
            capture_read_origin(capture->path, &origin) &&
            origin.start_unix_ns > newest.start_unix_ns) {
            newest = origin;
            memcpy(path, capture->path, PATH_MAX);
        }
    }
    ARRAY_FINISH(&captures);
    if (!path[0] && action != CONTROL_SAVE)
        fail("no capture in %s is being recorded; name one elsewhere with --capture", folder);
    return path[0] ? path : capture_or_newest(NULL);
}

static void check_capture(const char *path)
{
    struct os_file_status status = os_file_status_of(path);
    if (status.kind == OS_FILE_MISSING)
        fail("%s: %s", path, strerror(errno));
    if (!os_file_is_mine(status))
        fail("%s belongs to another user, and only its owner can control it", path);
    struct capture_reader reader;
    enum capture_status opened = capture_reader_open(&reader, path);
    if (opened != CAPTURE_OK)
        fail("%s: %s", path, capture_status_text(opened));
    capture_reader_close(&reader);
}

static void print_result(const char *what, const char *path)
{
    char line[3 * PATH_MAX];
    struct text text = TEXT_IN(line);
    text_append(&text, "%s %s", what, path);
    text_make_printable(line);
    puts(line);
}

/* A program that does not answer may be the very reason to save, so that goes ahead. */
static void save(const char *path, const char *out)
{
    char bytes[2 * PATH_MAX];
    struct text text = TEXT_IN(bytes);
    struct control_answer answer;
    if (os_file_kind_of(out) != OS_FILE_MISSING)
        fail("%s exists, and is not overwritten; name a new file", out);
    if (may_be_running(path) &&
        !request_send(path, &(struct control_request){CONTROL_SAVE, ""}, &answer, &text))
        tell("%s: %s. The copy has what was written so far.", path, bytes);
    save_capture(path, out);
    text = TEXT_IN(bytes);
    text_append(&text, "saved %s as", capture_name(path));
    print_result(bytes, out);
}

static void send(const char *path, const struct control_request *request)
{
    static const char *const done[] = {
        [CONTROL_MARK] = "marked",
        [CONTROL_PAUSE] = "paused",
        [CONTROL_RESUME] = "resumed",
        [CONTROL_HUD] = "asked to show or hide the panel",
    };
    char bytes[2 * PATH_MAX];
    struct text text = TEXT_IN(bytes);
    struct control_answer answer;
    if (!may_be_running(path))
        fail("%s is not being recorded: its program has ended, or it reached its size limit", path);
    if (!request_send(path, request, &answer, &text))
        fail("%s: %s", path, bytes);

    if (answer.outcome == CONTROL_DONE)
        text_append(&text, "%s at %.1f s of", done[request->action],
                    (double)answer.time_ns / NS_PER_S);
    else if (answer.outcome == CONTROL_ALREADY_SO)
        text_append(&text,
                    "already %s:", request->action == CONTROL_PAUSE ? "paused" : "recording");
    else
        fail("%s: the drawprof in that program cannot do this", path);
    print_result(bytes, path);
}

int command_control(int argc, char **argv)
{
    const char *path = NULL;
    const struct option_row rows[] = {
        {"capture", "FILE", "by default the newest running one in the default folder", OPTION_TEXT,
         &path},
    };
    struct command_syntax syntax = {usage, rows, COUNT_OF(rows)};
    char **operands = options_parse(&syntax, argc, argv);
    if (!operands)
        return options_print_help(&syntax);
    enum control_action action = parse_action(argv[0], operands);
    if (!path)
        path = find_newest(action);
    if (is_pipe(path) && action != CONTROL_SAVE)
        usage_error(argv[0], "%s needs the file that the program is writing, not a pipe",
                    operands[0]);
    capture_check_operand(argv[0], path);
    if (!is_pipe(path))
        check_capture(path);
    if (action == CONTROL_SAVE)
        save(path, operands[1]);
    else
        send(path, &(struct control_request){action, operands[1] ? operands[1] : ""});
    return EXIT_SUCCESS;
}

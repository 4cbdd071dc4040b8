#include "common/settings/settings_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/os/file.h"
#include "common/os/process.h"
#include "common/settings/user_folders.h"
#include "common/util/ascii.h"
#include "common/util/glob.h"
#include "common/util/name_distance.h"

#define BLANKS " \t"
#define NO_BREAK_SPACE "\xc2\xa0"
#define UTF8_MARK "\xef\xbb\xbf"

enum {
    MAX_FILE_KB = 256,
    MAX_PROBLEMS = 10,
    MAX_NAME_SIZE = 256,
};

struct parser {
    const char *path;
    struct settings_line line; /* its section is NULL after a heading that was not understood */
    settings_line_visitor *visit;
    void *context;
    struct text *problems;
    unsigned problem_count;
};

/* Line 0 stands for the whole file. */
PRINTF_LIKE(2, 3) static void complain(struct parser *parser, const char *format, ...)
{
    if (++parser->problem_count > MAX_PROBLEMS)
        return;
    char bytes[1024];
    struct text problem = TEXT_IN(bytes);
    text_append(&problem, "%.400s", parser->path);
    if (parser->line.number)
        text_append(&problem, ":%u", parser->line.number);
    text_append(&problem, ": ");
    TEXT_APPEND_ARGUMENTS(&problem, format);
    text_make_printable(bytes);
    text_append(parser->problems, "%s\n", bytes);
}

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    for (size_t length = strlen(text); length > 0 && strchr(BLANKS, text[length - 1]);)
        text[--length] = '\0';
    return text;
}

/* Lines copied from a web page have no-break spaces. From a quote on, they are taken as meant. */
static void make_spaces_plain(char *line)
{
    char *out = line;
    while (*line && *line != '"' && *line != '\'') {
        bool is_no_break = strncmp(line, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0;
        *out++ = (char)(is_no_break ? ' ' : *line);
        line += is_no_break ? strlen(NO_BREAK_SPACE) : 1;
    }
    memmove(out, line, strlen(line) + 1);
}

static bool is_empty_or_comment(const char *text)
{
    return strchr("#;", text[strspn(text, BLANKS)]);
}

static void parse_heading(struct parser *parser, char *text)
{
    parser->line.section = NULL;
    char *end = strchr(text, ']');
    if (!end || !is_empty_or_comment(end + 1)) {
        complain(parser, "%s; the section is ignored",
                 end ? "only a comment may follow the ]" : "the heading lacks its ]");
        return;
    }
    *end = '\0';
    char *section = trim(text + 1);
    if (!section[0] || strpbrk(section, "/\\")) {
        complain(parser, "a heading is a program's name without its folder, or * for all; the "
                         "section is ignored");
        return;
    }
    for (char *letter = section; *letter; letter++)
        *letter = ascii_lower(*letter);
    parser->line.section = section;
}

/* A name may also be spelt as its option or its variable is. */
static const struct setting *find_setting(struct parser *parser, char *name)
{
    for (char *letter = name; *letter; letter++)
        *letter = (char)(*letter == '_' ? '-' : ascii_lower(*letter));
    name += strspn(name, "-");
    if (strncmp(name, "drawprof-", strlen("drawprof-")) == 0)
        name += strlen("drawprof-");

    const char *nearest = NULL;
    size_t least = NAME_TOO_FAR;
    for (const struct setting *each = setting_table; each < setting_table + setting_count; each++) {
        if (strcmp(name, each->option) == 0)
            return each;
    }
    for (size_t i = 0; i < setting_count && name[0] && strlen(name) < MAX_NAME_SIZE; i++) {
        size_t distance = name_distance(name, setting_table[i].option);
        nearest = distance < least ? setting_table[i].option : nearest;
        least = MIN(least, distance);
    }
    if (nearest)
        complain(parser, "\"%.60s\" is not a setting; did you mean %s?", name, nearest);
    else
        complain(parser, "\"%.60s\" is not a setting; `drawprof run --help` lists them", name);
    return NULL;
}

/* Takes off the quotes and a comment. NULL if the quotes do not hold all of it. */
static char *bare_value(char *value)
{
    char *first = value + strspn(value, BLANKS);
    if (*first == '"' || *first == '\'') {
        char *end = strchr(first + 1, *first);
        if (!end || !is_empty_or_comment(end + 1))
            return NULL;
        *end = '\0';
        return trim(first + 1);
    }
    char *end = value;
    while (*end && !(strchr(BLANKS, end[0]) && strchr("#;", end[1])))
        end++;
    *end = '\0';
    return trim(value);
}

/* No shell has seen the path, and a game's current folder is nothing to rely on. */
static bool make_full_path(const char *file, const char *value, char path[PATH_MAX])
{
    struct text full = text_in(path, PATH_MAX);
    bool is_in_home = strncmp(value, "~/", 2) == 0;
    if (!is_in_home && !os_path_is_absolute(value))
        text_append(&full, "%.*s", (int)(os_file_name_of(file) - file), file);
    text_append(&full, "%s", value);
    if (full.length >= PATH_MAX - 1 || (is_in_home && !setting_expand_home(path)))
        return false;
    /* This gives it the form that the rest of drawprof expects. */
    if (os_path_is_absolute(path))
        os_make_absolute(path);
    return true;
}

static bool resolve_path(struct parser *parser, char path[PATH_MAX])
{
    const char *name = parser->line.setting->option, *value = parser->line.value;
    if (value[0] == '$')
        complain(parser, "%s: variables are not expanded; write ~/ for the home folder", name);
    else if (!make_full_path(parser->path, value, path))
        complain(parser, "%s: the full path is too long, or there is no home folder", name);
    else if (parser->line.setting->is_input && !os_file_is_readable(path))
        complain(parser, "%s: %.400s is neither a preset nor a file that can be read", name, path);
    else
        return true;
    return false;
}

static void parse_assignment(struct parser *parser, char *text)
{
    struct settings_line *line = &parser->line;
    char *equals = strchr(text, '=');
    if (!equals) {
        complain(parser, "\"%.60s\" is neither `name = value` nor `[program]`", text);
        return;
    }
    *equals = '\0';
    line->setting = find_setting(parser, trim(text));
    if (!line->setting)
        return;

    char bytes[SETTING_PROBLEM_SIZE], path[PATH_MAX];
    struct text problem = TEXT_IN(bytes);
    line->value = bare_value(equals + 1);
    if (!line->value) {
        complain(parser, "%s: the quotes must enclose the whole value", line->setting->option);
        return;
    }
    if (!setting_is_valid(line->setting, line->value, &problem)) {
        complain(parser, "%s: %s", line->setting->option, bytes);
        return;
    }
    bool is_path = setting_takes_as_path(line->setting, line->value);
    if ((is_path && !resolve_path(parser, path)) || !line->section)
        return;
    struct settings_line good = *line;
    good.value = is_path ? path : line->value;
    parser->visit(&good, parser->context);
}

void settings_file_parse(const char *path, char *text, size_t size, settings_line_visitor *visit,
                         void *context, struct text *problems)
{
    struct parser parser = {path, {.section = "*"}, visit, context, problems};
    if (strlen(text) < size) {
        complain(&parser, "it holds zero bytes, as UTF-16 does, and is ignored; save it as UTF-8");
        return;
    }
    for (char *next = text; *next;) {
        char *line = next, *end = line + strcspn(line, "\r\n");
        next = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        parser.line.number++;
        if (strncmp(line, UTF8_MARK, strlen(UTF8_MARK)) == 0)
            line += strlen(UTF8_MARK);
        make_spaces_plain(line);
        line = trim(line);
        if (line[0] == '[')
            parse_heading(&parser, line);
        else if (!is_empty_or_comment(line))
            parse_assignment(&parser, line);
    }
    if (parser.problem_count > MAX_PROBLEMS) {
        unsigned untold = parser.problem_count - MAX_PROBLEMS;
        parser = (struct parser){path, .problems = problems};
        complain(&parser, "further mistakes: %u", untold);
    }
}

static const char *named_file(void)
{
    const char *path = os_variable(SETTINGS_FILE_VARIABLE);
    return path && path[0] ? path : NULL;
}

void settings_file_find(char path[PATH_MAX])
{
    static const char name[] = "/drawprof/drawprof.ini";
    const char *named = named_file();
    if (named && !setting_means_no(named)) {
        snprintf(path, PATH_MAX, "%s", named);
        os_make_absolute(path);
    } else if (!named && user_settings_folder(path) && strlen(path) + sizeof name <= PATH_MAX) {
        memcpy(path + strlen(path), name, sizeof name);
    } else {
        path[0] = '\0';
    }
}

/* Returns NULL, or else why not. A pipe is refused, since reading one could hold the program up. */
static const char *read_whole(int input, char **text, size_t *size)
{
    struct os_file_status status = os_input_status(input);
    _Static_assert(MAX_FILE_KB == 256, "the message names the size");
    if (status.kind != OS_FILE_REGULAR)
        return "it is not a regular file";
    if (status.size > (uint64_t)MAX_FILE_KB * 1024)
        return "it is larger than 256 KB";
    *text = calloc(1, (size_t)status.size + 1);
    ptrdiff_t count = *text ? os_input_read(input, *text, (size_t)status.size) : -1;
    *size = (size_t)count;
    return count < 0 ? strerror(errno) : NULL;
}

void settings_file_read(const char *path, settings_line_visitor *visit, void *context,
                        struct text *problems)
{
    if (!path[0])
        return;
    int input = os_input_open(path, false);
    if (input < 0 && (errno == ENOENT || errno == ENOTDIR) && !named_file())
        return;
    char *text = NULL;
    size_t size = 0;
    const char *failure = input < 0 ? strerror(errno) : read_whole(input, &text, &size);
    if (input >= 0)
        os_input_close(input);
    if (failure)
        complain(&(struct parser){path, .problems = problems}, "cannot be read: %s", failure);
    else if (text)
        settings_file_parse(path, text, size, visit, context, problems);
    free(text);
}

const char *settings_program_name(const char *command)
{
    for (const char *slash; (slash = strpbrk(command, "/\\"));)
        command = slash + 1;
    return command;
}

bool settings_section_matches(const char *section, const char *program)
{
    char name[MAX_NAME_SIZE] = "";
    for (size_t i = 0; i < sizeof name - 1 && program[i]; i++)
        name[i] = ascii_lower(program[i]);
    return glob_matches(section, name);
}

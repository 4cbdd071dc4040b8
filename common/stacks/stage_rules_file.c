/* Reads stage rules. The sampler does so too, and can count on no library for INI files. */
#include "common/stacks/stage_rules.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/capture/format.h"
#include "common/os/file.h"
#include "common/stacks/pattern_list.h"
#include "common/stacks/stage_presets.h"

enum {
    MAX_FILE_SIZE = 1 << 20,
    MAX_LINE_SIZE = CAPTURE_MAX_STRING_SIZE,
    MAX_STAGE_NAME_LENGTH = 49,
};

struct rules_parser {
    struct stage_rules *rules;
    char stage[MAX_STAGE_NAME_LENGTH + 1];
    int line_number;
    int empty_section_line; /* of a section that has no rule so far */
    int error_line;
    char error[240];
};

static void fail(struct rules_parser *parser, int line, const char *format, ...) PRINTF_LIKE(3, 4);
static void fail(struct rules_parser *parser, int line, const char *format, ...)
{
    if (parser->error_line)
        return;
    struct text error = TEXT_IN(parser->error);
    TEXT_APPEND_ARGUMENTS(&error, format);
    text_make_printable(parser->error);
    parser->error_line = line;
}

static bool begins_comment(const char *text, const char *end)
{
    return text < end &&
           (*text == ';' || *text == '#' || (end - text >= 2 && memcmp(text, "//", 2) == 0));
}

static void check_section_is_used(struct rules_parser *parser)
{
    if (parser->empty_section_line)
        fail(parser, parser->empty_section_line, "this stage has no 'match = PATTERN' line");
}

/* No function's name has a blank before '#' or "//", or ends in words after a lone ';'. */
static const char *pattern_end(const char *pattern)
{
    const char *end = pattern + strlen(pattern);
    for (const char *next = pattern; next < end; next++) {
        if ((*next == ' ' || *next == '\t') && begins_comment(next + 1, end) &&
            (next[1] != ';' || !strpbrk(next, "*]>")))
            return next;
    }
    return end;
}

static void copy_plain(char *copy, struct piece piece)
{
    piece = piece_unquoted(piece_trimmed(piece));
    memcpy(copy, piece.start, (size_t)(piece.end - piece.start));
    copy[piece.end - piece.start] = '\0';
}

static void add_patterns(struct rules_parser *parser, struct piece list)
{
    size_t count_before = parser->rules->rules.count;
    while (list.start < list.end && !parser->error_line) {
        struct piece typed = pattern_list_next(&list);
        char pattern[MAX_LINE_SIZE];
        copy_plain(pattern, typed);
        if (!*pattern)
            continue;
        const char *problem = pattern_problem(typed);
        if (problem)
            fail(parser, parser->line_number, "'%.60s': %s", pattern, problem);
        else if (!stage_rules_add(parser->rules, parser->stage, pattern))
            fail(parser, parser->line_number, "there may be at most %d stages and %d patterns",
                 STAGE_RULES_MAX_STAGES, STAGE_RULES_MAX_PATTERNS);
    }
    if (parser->rules->rules.count == count_before)
        fail(parser, parser->line_number, "the pattern is empty");
}

static void parse_section(struct rules_parser *parser, const char *line)
{
    check_section_is_used(parser);
    parser->empty_section_line = parser->line_number;

    const char *close = strchr(line, ']'), *end = line + strlen(line);
    if (!close)
        fail(parser, parser->line_number, "the stage's name has no closing ']'");
    else if (close - line - 1 > MAX_STAGE_NAME_LENGTH)
        fail(parser, parser->line_number, "a stage's name may have at most %d bytes",
             MAX_STAGE_NAME_LENGTH);
    else if (close[1] && !begins_comment(piece_trimmed((struct piece){close + 1, end}).start, end))
        fail(parser, parser->line_number, "only a comment may follow the stage's name");
    else
        copy_plain(parser->stage, (struct piece){line + 1, close});
    text_make_printable(parser->stage);
}

static void parse_rule(struct rules_parser *parser, const char *line)
{
    int number = parser->line_number;
    const char *separator = strpbrk(line, "=:");
    if (!separator) {
        fail(parser, number, "expected '[STAGE]' or 'match = PATTERN'");
        return;
    }
    char key[MAX_LINE_SIZE];
    copy_plain(key, (struct piece){line, separator});
    const char *value = separator + 1 + strspn(separator + 1, " \t");

    if (strcasecmp(key, "match") != 0)
        fail(parser, number, "expected 'match = PATTERN', not '%.60s'", key);
    else if (!parser->stage[0])
        fail(parser, number, "a pattern needs a stage's name above it, such as [texture upload]");
    else if (stage_is_built_in(parser->stage))
        fail(parser, parser->empty_section_line,
             "'%s' is the name of one of the API's stages; choose another", parser->stage);
    else
        add_patterns(parser, piece_trimmed((struct piece){value, pattern_end(value)}));
    parser->empty_section_line = 0;
}

static void parse_line(struct rules_parser *parser, struct piece typed)
{
    parser->line_number++;
    if (memchr(typed.start, '\0', (size_t)(typed.end - typed.start))) {
        fail(parser, parser->line_number, "this is UTF-16 or not text; save the file as UTF-8");
        return;
    }
    typed = piece_trimmed(typed);
    size_t length = (size_t)(typed.end - typed.start);
    if (length == 0 || begins_comment(typed.start, typed.end))
        return;
    if (length > MAX_LINE_SIZE - 2) {
        fail(parser, parser->line_number, "a line may have at most %d bytes", MAX_LINE_SIZE - 2);
        return;
    }
    char line[MAX_LINE_SIZE];
    memcpy(line, typed.start, length);
    line[length] = '\0';
    if (line[0] == '[')
        parse_section(parser, line);
    else
        parse_rule(parser, line);
}

bool stage_rules_parse(struct stage_rules *rules, const char *bytes, size_t size,
                       const char *source, struct text *problem)
{
    struct rules_parser parser = {.rules = rules};
    for (const char *next = bytes, *end = bytes + size; next < end && !parser.error_line;) {
        const char *start = next;
        while (next < end && *next != '\n' && *next != '\r')
            next++;
        parse_line(&parser, (struct piece){start, next});
        next += next < end && *next == '\r';
        next += next < end && *next == '\n';
    }
    check_section_is_used(&parser);

    if (parser.error_line)
        text_append(problem, "%s:%d: %s", source, parser.error_line, parser.error);
    else if (rules->rules.count == 0)
        text_append(problem, "%s: there is no rule in it", source);
    else
        return true;
    stage_rules_finish(rules);
    return false;
}

static bool load_file(struct stage_rules *rules, int fd, const char *source, struct text *problem)
{
    char *bytes = malloc(MAX_FILE_SIZE + 1);
    size_t size = 0;
    ptrdiff_t length = -1;
    while (bytes && (length = os_input_read(fd, bytes + size, MAX_FILE_SIZE + 1 - size)) > 0)
        size += (size_t)length;

    bool loaded = false;
    if (length < 0)
        text_append(problem, "%s: %s", source, strerror(errno));
    else if (size > MAX_FILE_SIZE)
        text_append(problem, "%s: a rules file may have at most 1 MB", source);
    else
        loaded = stage_rules_parse(rules, bytes, size, source, problem);
    free(bytes);
    return loaded;
}

bool stage_rules_load(struct stage_rules *rules, const char *source, struct text *problem)
{
    const char *preset = stage_preset_text(source);
    if (preset)
        return stage_rules_parse(rules, preset, strlen(preset), source, problem);

    int fd = os_input_open(source, false);
    if (fd < 0) {
        text_append(problem, "%s: %s; the presets are ", source, strerror(errno));
        stage_presets_list(problem);
        return false;
    }
    bool loaded = load_file(rules, fd, source, problem);
    os_input_close(fd);
    return loaded;
}

/* Reads stage rules. inih parses the lines; whatever it would cut short is refused. */
#include "common/stacks/stage_rules.h"

#include <errno.h>
#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/capture/format.h"
#include "common/os/file.h"

enum {
    MAX_FILE_SIZE = 1 << 20,
    MAX_LINE_SIZE = CAPTURE_MAX_STRING_SIZE,
    MAX_STAGE_NAME_LENGTH = 49, /* inih's limit for a section */
};

static const struct {
    const char *name;
    const char *text;
} presets[] = {
#include "common/stacks/stage_presets.inc"
};

struct rules_parser {
    struct stage_rules *rules;
    const char *next, *end;
    const char *line_end; /* of the line that inih is parsing */
    int line_number;
    int empty_section_line; /* of a section that has no rule so far */
    int error_line;
    char error[160];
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

/* Drops blanks from both ends, also the no-break spaces of text copied from a web page. */
static void trim(const char **start, const char **end)
{
    static const char *const blanks[] = {" ", "\t", "\xc2\xa0", "\xef\xbb\xbf"};
    for (size_t i = 0; i < COUNT_OF(blanks);) {
        size_t size = strlen(blanks[i]);
        bool fits = (size_t)(*end - *start) >= size;
        if (fits && memcmp(*start, blanks[i], size) == 0) {
            *start += size;
            i = 0;
        } else if (fits && memcmp(*end - size, blanks[i], size) == 0) {
            *end -= size;
            i = 0;
        } else {
            i++;
        }
    }
}

static void check_section_is_used(struct rules_parser *parser)
{
    if (parser->empty_section_line)
        fail(parser, parser->empty_section_line, "this stage has no 'match = PATTERN' line");
}

static void check_section_line(struct rules_parser *parser, const char *line)
{
    check_section_is_used(parser);
    parser->empty_section_line = parser->line_number;

    const char *close = strchr(line, ']');
    if (!close)
        fail(parser, parser->line_number, "the stage's name has no closing ']'");
    else if (close - line - 1 > MAX_STAGE_NAME_LENGTH)
        fail(parser, parser->line_number, "a stage's name may have at most %d bytes",
             MAX_STAGE_NAME_LENGTH);
    else if (!strchr(";#", close[1 + strspn(close + 1, " \t")]))
        fail(parser, parser->line_number, "only a comment may follow the stage's name");
}

/* Hands inih one trimmed line, so that it never takes an indented line for a continuation. */
static char *read_line(char *line, int size, void *context)
{
    struct rules_parser *parser = context;
    if (parser->next == parser->end || parser->error_line)
        return NULL;

    const char *start = parser->next, *end = start;
    while (end < parser->end && *end != '\n' && *end != '\r')
        end++;
    parser->next = end + (end < parser->end && *end == '\r');
    parser->next += parser->next < parser->end && *parser->next == '\n';
    parser->line_number++;

    if (memchr(start, '\0', (size_t)(end - start))) {
        fail(parser, parser->line_number, "this is UTF-16 or not text; save the file as UTF-8");
        return NULL;
    }
    trim(&start, &end);
    if (start < end && (*start == ';' || *start == '#'))
        end = start;
    if (end - start >= size - 1) {
        fail(parser, parser->line_number, "a line may have at most %d bytes", size - 2);
        return NULL;
    }
    memcpy(line, start, (size_t)(end - start));
    line[end - start] = '\0';
    parser->line_end = end;
    if (line[0] == '[')
        check_section_line(parser, line);
    else if (line[0] && !strpbrk(line, "=:"))
        parser->empty_section_line = 0; /* inih's complaint about this line says more */
    return line;
}

/* No function's name has a blank before a '#', or ends in words after a lone ';'. */
static const char *pattern_end(const char *pattern)
{
    const char *end = pattern + strlen(pattern);
    for (const char *next = pattern; next < end; next++) {
        if ((*next == ' ' || *next == '\t') &&
            (next[1] == '#' || (next[1] == ';' && !strpbrk(next, "*]>"))))
            return next;
    }
    return end;
}

static void copy_trimmed(char *copy, const char *start, const char *end)
{
    trim(&start, &end);
    if (end - start >= 2 && *start == '"' && end[-1] == '"') {
        start++;
        end--;
    }
    memcpy(copy, start, (size_t)(end - start));
    copy[end - start] = '\0';
}

static int take_entry(void *context, const char *section, const char *name, const char *value)
{
    struct rules_parser *parser = context;
    int line = parser->line_number;
    char stage[MAX_LINE_SIZE], key[MAX_LINE_SIZE], pattern[MAX_LINE_SIZE];
    copy_trimmed(stage, section, section + strlen(section));
    text_make_printable(stage);
    copy_trimmed(key, name, name + strlen(name));
    copy_trimmed(pattern, value, pattern_end(value));

    if (strcasecmp(key, "match") != 0)
        fail(parser, line, "expected 'match = PATTERN', not '%.60s'", key);
    else if (!*stage)
        fail(parser, line, "a pattern needs a stage's name above it, such as [texture upload]");
    else if (stage_is_built_in(stage))
        fail(parser, parser->empty_section_line,
             "'%s' is the name of one of the API's stages; choose another", stage);
    else if (!*pattern)
        fail(parser, line, "the pattern is empty");
    else if (memcmp(parser->line_end - strlen(value), value, strlen(value)) != 0)
        fail(parser, line, "this build of inih cuts a pattern at ' ;'; write ' ?' instead");
    else if (!stage_rules_add(parser->rules, stage, pattern))
        fail(parser, line, "there may be at most %d stages and %d patterns", STAGE_RULES_MAX_STAGES,
             STAGE_RULES_MAX_PATTERNS);
    parser->empty_section_line = 0;
    return 1;
}

#if INIH_HAS_OPTIONS
static void set_inih_options(void)
{
    ini_max_line = MAX_LINE_SIZE;
    ini_allow_inline_comments = false;
}
#else
static void set_inih_options(void)
{
    /* Outside Debian and its kin they are fixed when inih is built. */
}
#endif

bool stage_rules_parse(struct stage_rules *rules, const char *bytes, size_t size,
                       const char *source, struct text *problem)
{
    struct rules_parser parser = {.rules = rules, .next = bytes, .end = bytes + size};
    set_inih_options();
    int bad_line = ini_parse_stream(read_line, &parser, take_entry, &parser);
    check_section_is_used(&parser);

    if (bad_line > 0 && (!parser.error_line || bad_line < parser.error_line))
        text_append(problem, "%s:%d: expected '[STAGE]' or 'match = PATTERN'", source, bad_line);
    else if (parser.error_line)
        text_append(problem, "%s:%d: %s", source, parser.error_line, parser.error);
    else if (rules->rules.count == 0)
        text_append(problem, "%s: there is no rule in it", source);
    else
        return true;
    stage_rules_finish(rules);
    return false;
}

static void explain_open_failure(const char *source, struct text *problem)
{
    text_append(problem, "%s: %s; the presets are", source, strerror(errno));
    for (size_t i = 0; i < COUNT_OF(presets); i++)
        text_append(problem, "%s %s", i ? "," : "", presets[i].name);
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
    for (size_t i = 0; i < COUNT_OF(presets); i++) {
        if (strcasecmp(source, presets[i].name) == 0)
            return stage_rules_parse(rules, presets[i].text, strlen(presets[i].text), source,
                                     problem);
    }

    int fd = os_input_open(source, false);
    if (fd < 0) {
        explain_open_failure(source, problem);
        return false;
    }
    bool loaded = load_file(rules, fd, source, problem);
    os_input_close(fd);
    return loaded;
}

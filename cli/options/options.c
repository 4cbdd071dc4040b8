#include "cli/options/options.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>

#include "cli/ui/messages.h"
#include "cli/ui/printer.h"
#include "common/os/file.h"

/* getopt_long returns an option's letter, or this plus the index of its row. */
enum {
    FIRST_ROW = 256
};

const struct stage_rules *load_stage_rules(const char *command, const char *source)
{
    static struct stage_rules rules;
    char bytes[4096];
    struct text problem = TEXT_IN(bytes);
    stage_rules_finish(&rules);
    if (!stage_rules_load(&rules, source, &problem))
        usage_error(command, "--stages: %s", bytes);
    return &rules;
}

static double read_number(const char *command, const char *name, const char *value, double maximum)
{
    char *end;
    double number = strtod(value, &end);
    if (end == value || *end || !(number >= 0 && number <= maximum))
        usage_error(command, "--%s: \"%s\" is not valid: use a number from 0 to %.12g", name, value,
                    maximum);
    return number;
}

static uint64_t read_count(const char *command, const char *name, const char *value)
{
    double number = read_number(command, name, value, UINT32_MAX);
    if (number != (double)(uint64_t)number)
        usage_error(command, "--%s: \"%s\" is not valid: use a whole number", name, value);
    return (uint64_t)number;
}

static void store(const char *command, const struct option_row *row, const char *value)
{
    void *destination = row->destination;
    if (row->kind == OPTION_READABLE && !os_file_is_readable(value))
        usage_error(command, "--%s: %s: %s", row->name, value, strerror(errno));
    switch (row->kind) {
    case OPTION_FLAG:
        *(bool *)destination = true;
        break;
    case OPTION_TEXT:
    case OPTION_READABLE:
        *(const char **)destination = value;
        break;
    case OPTION_COUNT:
        *(uint64_t *)destination = read_count(command, row->name, value);
        break;
    case OPTION_MOMENT:
        if (!moment_parse(destination, value))
            usage_error(command,
                        "--%s: \"%s\" is not valid: use a number of seconds, 1:23, -30 (before the "
                        "end) or mark:TEXT",
                        row->name, value);
        break;
    case OPTION_PERCENT:
        *(double *)destination = read_number(command, row->name, value, 1e6);
        break;
    case OPTION_STAGE_RULES:
        *(const struct stage_rules **)destination = load_stage_rules(command, value);
    }
    if (row->given)
        *row->given = true;
}

static _Noreturn void refuse_value(const char *command, const char *flag,
                                   const struct option *options)
{
    for (; options->name; options++) {
        if (strncmp(options->name, "no-", 3) == 0 && strcmp(options->name + 3, flag) == 0)
            usage_error(command, "--%s takes no value: alone it is on, and --%s is off", flag,
                        options->name);
    }
    usage_error(command, "--%s takes no value", flag);
}

static _Noreturn void refuse_option(const char *command, const char *word,
                                    const struct option *options)
{
    char bytes[512];
    struct text matches = TEXT_IN(bytes);
    int length = (int)strcspn(word, "="), count = 0;
    for (const struct option *each = options; length > 2 && word[1] == '-' && each->name; each++) {
        if (strncmp(each->name, word + 2, (size_t)length - 2) != 0)
            continue;
        if (!each->name[length - 2])
            refuse_value(command, each->name, options);
        text_append(&matches, "%s--%s", count++ ? ", " : "", each->name);
    }
    if (count == 1)
        refuse_value(command, bytes + strlen("--"), options);
    if (count > 1)
        usage_error(command, "%.*s could be any of %s", length, word, bytes);
    usage_error(command, "%s is not an option of %s", word, command);
}

static int next_option(int argc, char **argv, const char *letters, const struct option *options)
{
    opterr = 0;
    optarg = NULL;
    int before = optind;
    int code = getopt_long(argc, argv, letters, options, NULL);
    if (code == ':')
        usage_error(argv[0], "%s needs a value", argv[optind - 1]);
    /* getopt_long takes any word for a value. One that begins with "--" can follow a "=". */
    if (optarg && optarg == argv[optind - 1] && strncmp(optarg, "--", 2) == 0)
        usage_error(argv[0], "%s needs a value before %s", argv[optind - 2], optarg);
    /* Within a group of letters, optind stays, or has only passed the operands before it. */
    bool has_passed = optind > before && argv[optind - 1][0] == '-' && argv[optind - 1][1];
    if (code == '?')
        refuse_option(argv[0], argv[has_passed ? optind - 1 : optind], options);
    return code;
}

char **options_parse(const struct command_syntax *syntax, int argc, char **argv)
{
    char bytes[128];
    struct text letters = TEXT_IN(bytes);
    text_append(&letters, "%s:h", syntax->stops_at_operand ? "+" : "");
    struct option options[syntax->row_count + 2];
    for (size_t i = 0; i < syntax->row_count; i++) {
        const struct option_row *row = &syntax->rows[i];
        bool has_value = row->kind != OPTION_FLAG;
        options[i] = (struct option){row->name, has_value ? required_argument : no_argument, NULL,
                                     row->letter ? row->letter : FIRST_ROW + (int)i};
        if (row->letter)
            text_append(&letters, "%c%s", row->letter, has_value ? ":" : "");
    }
    options[syntax->row_count] = (struct option){"help", no_argument, NULL, 'h'};
    options[syntax->row_count + 1] = (struct option){0};

    bool wants_help = false;
    for (int code; (code = next_option(argc, argv, bytes, options)) != -1;) {
        wants_help |= code == 'h';
        if (wants_help && !syntax->reads_past_help)
            break;
        for (size_t i = 0; i < syntax->row_count; i++) {
            if (options[i].val == code)
                store(argv[0], &syntax->rows[i], optarg);
        }
    }
    return wants_help ? NULL : argv + optind;
}

static void print_row(const struct option_row *row, int width, struct printer *printer)
{
    char bytes[128];
    struct text synopsis = TEXT_IN(bytes);
    if (row->letter)
        text_append(&synopsis, "-%c, ", row->letter);
    text_append(&synopsis, "--%s %s", row->name, row->kind == OPTION_FLAG ? "" : row->value_name);
    if (row->variable) {
        printf("  %-55s %s\n", bytes, row->variable);
        print_sentence(printer, "      ", "%s", row->help);
    } else {
        printf("  %-*s %s\n", width, bytes, row->help);
    }
}

int options_print_help(const struct command_syntax *syntax)
{
    struct printer printer = printer_to(stdout, true);
    fputs(syntax->usage, stdout);
    size_t width = 16;
    for (const struct option_row *row = syntax->rows; row < syntax->rows + syntax->row_count; row++)
        width = MAX(width, strlen("--  ") + strlen(row->name) + 1);
    for (size_t i = 0; i < syntax->row_count; i++)
        print_row(&syntax->rows[i], (int)width, &printer);
    if (syntax->epilogue)
        printf("\n%s", syntax->epilogue);
    return EXIT_SUCCESS;
}

void refuse_operands(const char *command, char **operands)
{
    if (operands[0])
        usage_error(command, "unexpected argument \"%s\"", operands[0]);
}

const char *optional_operand(const char *command, char **operands)
{
    if (operands[0])
        refuse_operands(command, operands + 1);
    return operands[0];
}

void check_range(const char *command, struct moment from, struct moment to)
{
    /* Other pairs depend on the capture. */
    bool counts_up = to.kind == MOMENT_AFTER_START && from.kind <= MOMENT_AFTER_START;
    bool counts_down = to.kind == MOMENT_BEFORE_END && from.kind == MOMENT_BEFORE_END;
    if ((counts_up && from.ns >= to.ns) || (counts_down && from.ns <= to.ns))
        usage_error(command, "--from must come before --to");
}

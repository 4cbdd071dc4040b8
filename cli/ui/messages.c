#include "cli/ui/messages.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "common/util/text.h"

PRINTF_LIKE(1, 0) static void tell_list(const char *format, va_list arguments)
{
    char bytes[2 * PATH_MAX];
    struct text message = TEXT_IN(bytes);
    text_append_list(&message, format, arguments);
    text_make_printable(bytes);
    fprintf(stderr, "drawprof: %s\n", bytes);
}

void tell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell_list(format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell_list(format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void usage_error(const char *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell_list(format, arguments);
    va_end(arguments);
    fprintf(stderr, "See `drawprof %s%s--help`.\n", command ? command : "", command ? " " : "");
    exit(EXIT_USAGE);
}

static _Noreturn void refuse_option(const char *command, const char *word,
                                    const struct option *options)
{
    char bytes[512];
    struct text matches = TEXT_IN(bytes);
    int length = (int)strcspn(word, "="), count = 0;
    for (; length > 2 && word[1] == '-' && options->name; options++) {
        if (strncmp(options->name, word + 2, (size_t)length - 2) == 0)
            text_append(&matches, "%s--%s", count++ ? ", " : "", options->name);
    }
    if (count == 1)
        usage_error(command, "%s takes no value", bytes);
    if (count > 1)
        usage_error(command, "%.*s could be any of %s", length, word, bytes);
    usage_error(command, "%s is not an option of %s", word, command);
}

int next_option(int argc, char **argv, const char *letters, const struct option *options)
{
    opterr = 0;
    int before = optind;
    int option = getopt_long(argc, argv, letters, options, NULL);
    if (option == ':')
        usage_error(argv[0], "%s needs a value", argv[optind - 1]);
    /* Within a group of letters, optind stays, or has only passed the operands before it. */
    bool has_passed = optind > before && argv[optind - 1][0] == '-' && argv[optind - 1][1];
    if (option == '?')
        refuse_option(argv[0], argv[optind - has_passed], options);
    return option;
}

double option_number(const char *command, const char *option, double minimum, double maximum)
{
    char *end;
    double number = strtod(optarg, &end);
    if (end == optarg || *end || !(number >= minimum && number <= maximum))
        usage_error(command, "%s: \"%s\" is not valid: use a number from %.12g to %.12g", option,
                    optarg, minimum, maximum);
    return number;
}

uint64_t option_count(const char *command, const char *option)
{
    double number = option_number(command, option, 0, UINT32_MAX);
    if (number != (double)(uint64_t)number)
        usage_error(command, "%s: \"%s\" is not valid: use a whole number", option, optarg);
    return (uint64_t)number;
}

uint64_t option_seconds_as_ns(const char *command, const char *option)
{
    return (uint64_t)(option_number(command, option, 0, 1e9) * NS_PER_S + 0.5);
}

const char *optional_operand(int argc, char **argv)
{
    if (optind + 1 < argc)
        usage_error(argv[0], "unexpected argument \"%s\"", argv[optind + 1]);
    return optind < argc ? argv[optind] : NULL;
}

#include "common/util/plain_format.h"

#include <stdint.h>
#include <string.h>

#include "common/util/macros.h"

enum {
    MAX_DIGITS = 20
};

struct conversion {
    char letter; /* 0 if it is not a plain one */
    bool has_precision;
    unsigned digits; /* at least */
    enum {
        ARGUMENT_INT,
        ARGUMENT_LONG,
        ARGUMENT_LONG_LONG,
        ARGUMENT_SIZE
    } argument;
    const char *end;
};

struct output {
    char *next, *last;
};

/* `format` is what follows the %. */
static struct conversion parse(const char *format)
{
    if (strncmp(format, ".*s", 3) == 0)
        return (struct conversion){'s', true, .end = format + 3};
    if (*format && strchr("%cs", *format))
        return (struct conversion){*format, .end = format + 1};

    struct conversion number = {0};
    if (format[0] == '0') {
        for (; *format >= '0' && *format <= '9' && number.digits <= MAX_DIGITS; format++)
            number.digits = 10 * number.digits + (unsigned)(*format - '0');
        if (number.digits > MAX_DIGITS)
            return number;
    }
    if (format[0] == 'z')
        number.argument = ARGUMENT_SIZE;
    else if (format[0] == 'l')
        number.argument = format[1] == 'l' ? ARGUMENT_LONG_LONG : ARGUMENT_LONG;
    format += (number.argument != ARGUMENT_INT) + (number.argument == ARGUMENT_LONG_LONG);
    if (*format && strchr(number.argument == ARGUMENT_SIZE ? "ux" : "dux", *format))
        number.letter = *format;
    number.end = format + (*format != '\0');
    return number;
}

bool plain_format_takes(const char *format)
{
    while ((format = strchr(format, '%'))) {
        struct conversion conversion = parse(format + 1);
        if (!conversion.letter)
            return false;
        format = conversion.end;
    }
    return true;
}

static void put(struct output *output, const char *bytes, size_t size)
{
    size = MIN(size, (size_t)(output->last - output->next));
    memcpy(output->next, bytes, size);
    output->next += size;
}

static void put_number(struct output *output, struct conversion conversion, va_list *arguments)
{
    bool is_signed = conversion.letter == 'd';
    uint64_t value;
    if (conversion.argument == ARGUMENT_LONG_LONG)
        value = va_arg(*arguments, unsigned long long);
    else if (conversion.argument == ARGUMENT_LONG)
        value = is_signed ? (uint64_t)va_arg(*arguments, long) : va_arg(*arguments, unsigned long);
    else if (conversion.argument == ARGUMENT_SIZE)
        value = va_arg(*arguments, size_t);
    else
        value = is_signed ? (uint64_t)va_arg(*arguments, int) : va_arg(*arguments, unsigned);

    bool is_negative = is_signed && (int64_t)value < 0;
    unsigned base = conversion.letter == 'x' ? 16 : 10;
    char digits[MAX_DIGITS + 1], *end = digits + sizeof digits, *first = end;
    for (value = is_negative ? -value : value;
         value || first == end || (size_t)(end - first) + is_negative < conversion.digits;
         value /= base)
        *--first = "0123456789abcdef"[value % base];
    if (is_negative)
        *--first = '-';
    put(output, first, (size_t)(end - first));
}

static void put_conversion(struct output *output, struct conversion conversion, va_list *arguments)
{
    if (conversion.letter == '%') {
        put(output, "%", 1);
    } else if (conversion.letter == 'c') {
        put(output, &(char){(char)va_arg(*arguments, int)}, 1);
    } else if (conversion.letter == 's') {
        int most = conversion.has_precision ? va_arg(*arguments, int) : -1;
        const char *string = va_arg(*arguments, const char *);
        string = string ? string : "(null)";
        put(output, string, most < 0 ? strlen(string) : strnlen(string, (size_t)most));
    } else {
        put_number(output, conversion, arguments);
    }
}

size_t plain_format(char *bytes, size_t size, const char *format, va_list arguments)
{
    struct output output = {bytes, bytes + size - 1};
    va_list rest;
    va_copy(rest, arguments);
    for (const char *percent; (percent = strchr(format, '%'));) {
        put(&output, format, (size_t)(percent - format));
        struct conversion conversion = parse(percent + 1);
        put_conversion(&output, conversion, &rest);
        format = conversion.end;
    }
    va_end(rest);
    put(&output, format, strlen(format));
    bytes[output.next - bytes] = '\0';
    return (size_t)(output.next - bytes);
}

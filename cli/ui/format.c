#include "cli/ui/format.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/ui/terminal.h"
#include "common/util/text.h"

static const struct formatted missing = {"-"};

double ratio_of(double part, double whole)
{
    return whole == 0 ? NAN : part / whole;
}

struct formatted format_text(const char *format, ...)
{
    struct formatted result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct formatted format_count(double count)
{
    if (!isfinite(count))
        return missing;
    char digits[64];
    snprintf(digits, sizeof digits, "%.0f", fabs(count));

    struct formatted result;
    struct text text = TEXT_IN(result.text);
    text_append(&text, "%s", count <= -0.5 ? "-" : "");
    for (size_t i = 0, length = strlen(digits); i < length; i++)
        text_append(&text, "%s%c", i > 0 && (length - i) % 3 == 0 ? "," : "", digits[i]);
    return result;
}

struct formatted format_figure(double value)
{
    double size = fabs(value);
    if (size == 0 || !(size < 99.95))
        return format_count(value);
    if (size < 0.0005)
        return (struct formatted){"<.001"};
    int decimals = size < 0.0995 ? 3 : size < 9.995 ? 2 : 1;
    return format_text("%.*f", decimals, value);
}

struct formatted format_marked(double value, bool sampled)
{
    return format_text("%s%s", sampled ? "~" : "", format_figure(value).text);
}

struct formatted format_bytes(double bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    if (!isfinite(bytes))
        return missing;
    size_t unit = 0;
    for (; fabs(bytes) >= 999.95 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1000;
    return format_text("%.*f %s", unit > 0, bytes, units[unit]);
}

struct formatted format_percent(double share)
{
    if (!isfinite(share))
        return missing;
    double size = fabs(share);
    int decimals = size == 0 || size >= 0.0995 ? 0 : size >= 0.001 ? 1 : 2;
    return format_text("%.*f%%", decimals, share * 100);
}

struct formatted format_hash(uint64_t hash)
{
    return format_text("%016" PRIx64, hash);
}

struct formatted format_bar(double share, int columns)
{
    static const char *const eighths[] = {" ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    struct formatted result;
    struct text text = TEXT_IN(result.text);
    bool utf8 = terminal_is_utf8();
    long left = share > 0 ? lround(MIN(share, 1) * columns * 8) : 0;
    for (int i = 0; i < columns; i++, left = MAX(left - 8, 0))
        text_append(&text, "%s", utf8 ? eighths[MIN(left, 8)] : left >= 4 ? "#" : " ");
    return result;
}

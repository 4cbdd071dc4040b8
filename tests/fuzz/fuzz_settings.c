/* Gives the input to every setting as its value, and reads it as a settings file. */
#include <stdlib.h>
#include <string.h>

#include "common/settings/settings_file.h"
#include "tests/fuzz/fuzz.h"

static void check_accepted(const struct setting *setting, const void *field)
{
    switch (setting->type) {
    case SETTING_FLAG:
        REQUIRE(*(const unsigned char *)field <= 1);
        break;
    case SETTING_NUMBER:
        REQUIRE(*(const double *)field >= setting->minimum);
        REQUIRE(*(const double *)field <= setting->maximum);
        break;
    case SETTING_CHOICE:
        REQUIRE(*(const unsigned *)field < COUNT_OF(setting->words));
        REQUIRE(setting->words[*(const unsigned *)field]);
        break;
    case SETTING_TEXT:
        REQUIRE(strnlen(field, PATH_MAX) < PATH_MAX);
        break;
    }
}

/* `drawprof run` hands the text that it has read to the library, which reads it again. */
static void check_text_reads_the_same_again(const struct setting *setting,
                                            struct settings *settings)
{
    const char *field = (const char *)settings + setting->offset;
    char first[PATH_MAX], message[256];
    struct text problem = TEXT_IN(message);
    if (setting_make_absolute(setting, settings))
        REQUIRE(field[0] == '/');
    memcpy(first, field, sizeof first);
    REQUIRE(setting_parse(setting, first, settings, &problem));
    REQUIRE(strcmp(first, field) == 0);
}

static void try_setting(const struct setting *setting, const char *value)
{
    static struct settings settings;
    const char *field = (const char *)&settings + setting->offset;
    char before[sizeof(double)], message[256];
    struct text problem = TEXT_IN(message);
    REQUIRE(setting_parse(setting, "", &settings, &problem));
    memcpy(before, field, sizeof before);

    if (!setting_parse(setting, value, &settings, &problem)) {
        REQUIRE(memcmp(before, field, sizeof before) == 0);
        REQUIRE(strstr(message, "is not valid: use "));
        REQUIRE(fuzz_is_printable(message, problem.length, ""));
        return;
    }
    REQUIRE(problem.length == 0);
    check_accepted(setting, field);
    if (setting->type == SETTING_TEXT)
        check_text_reads_the_same_again(setting, &settings);
}

static void check_line(const struct settings_line *line, void *context)
{
    (void)context;
    char message[256];
    struct text problem = TEXT_IN(message);
    REQUIRE(line->section && setting_is_valid(line->setting, line->value, &problem));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *value = strndup((const char *)bytes, size);
    REQUIRE(value);
    for (size_t i = 0; i < setting_count; i++)
        try_setting(&setting_table[i], value);

    char messages[16384];
    struct text problems = TEXT_IN(messages);
    settings_file_parse("/none/drawprof.ini", value, strlen(value), check_line, NULL, &problems);
    REQUIRE(fuzz_is_printable(messages, problems.length, "\n"));
    free(value);
    return 0;
}

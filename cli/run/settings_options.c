#include "cli/run/settings_options.h"

#include <string.h>

#include "cli/options/options.h"
#include "cli/run/child.h"
#include "cli/ui/messages.h"

static const char usage[] =
    "usage: drawprof run [OPTIONS] [--] PROGRAM [ARGUMENTS]\n\n"
    "Runs a Vulkan or OpenGL program, records it, and prints the report to standard\n"
    "error. Ends with the program's status. Each option is also a variable.\n\n";

/* What a setting's row points to. */
struct setting_option {
    char choices[128], help[256];
    const char *value;
    bool given;
};

static struct option_row row_of(const struct setting *setting, struct setting_option *option)
{
    *option = (struct setting_option){.value = "1"}; /* a flag's */
    bool is_flag = setting->type == SETTING_FLAG;
    struct text choices = TEXT_IN(option->choices), help = TEXT_IN(option->help);
    for (int i = 0; setting->words[i]; i++)
        text_append(&choices, "%s%s", i ? "|" : "", setting->words[i]);
    text_append(&help, "%s", setting->help);
    if (!is_flag && setting->fallback[0])
        text_append(&help, " (default: %s)", setting->fallback);

    return (struct option_row){
        setting->option,
        setting->type == SETTING_CHOICE ? choices.bytes : setting->value_name,
        help.bytes,
        is_flag ? OPTION_FLAG : OPTION_TEXT,
        is_flag ? (void *)&option->given : (void *)&option->value,
        .given = &option->given,
        .letter = strcmp(setting->option, "out") == 0 ? 'o' : '\0',
        .variable = setting->variable,
    };
}

static void apply(const struct setting *setting, const struct setting_option *option,
                  struct settings *settings)
{
    if (option->given)
        child_set_variable(setting->variable, option->value);
    const char *value = getenv(setting->variable);
    char bytes[256];
    struct text problem = TEXT_IN(bytes);
    if (value && !setting_parse(setting, value, settings, &problem))
        usage_error("run", "%s%s: %s", option->given ? "--" : "",
                    option->given ? setting->option : setting->variable, bytes);
    /* A launch script may change the folder before the library reads the path. */
    if (setting_make_absolute(setting, settings))
        child_set_variable(setting->variable, (const char *)settings + setting->offset);
}

char **settings_options_read(int argc, char **argv, struct settings *settings)
{
    struct setting_option options[setting_count];
    struct option_row rows[setting_count];
    for (size_t i = 0; i < setting_count; i++)
        rows[i] = row_of(&setting_table[i], &options[i]);
    struct command_syntax syntax = {usage, rows, setting_count, .stops_at_operand = true};
    char **program = options_parse(&syntax, argc, argv);
    if (!program) {
        options_print_help(&syntax);
        return NULL;
    }

    settings_init(settings);
    for (size_t i = 0; i < setting_count; i++)
        apply(&setting_table[i], &options[i], settings);
    if (settings->stages[0])
        load_stage_rules("run", settings->stages);
    if (!program[0])
        usage_error("run", "name the program to run");
    return program;
}

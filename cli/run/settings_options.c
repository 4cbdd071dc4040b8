#include "cli/run/settings_options.h"

#include <string.h>

#include "cli/options/options.h"
#include "cli/ui/messages.h"
#include "cli/ui/printer.h"
#include "common/util/checked_alloc.h"

enum {
    FIRST_SETTING = 256
};

static void print_setting(const struct setting *setting, struct printer *printer)
{
    char bytes[128];
    struct text option = TEXT_IN(bytes);
    text_append(&option, "%s--%s", strcmp(setting->option, "out") == 0 ? "-o, " : "",
                setting->option);
    if (setting->value_name)
        text_append(&option, " %s", setting->value_name);
    for (int i = 0; setting->type == SETTING_CHOICE && setting->words[i]; i++)
        text_append(&option, "%c%s", i ? '|' : ' ', setting->words[i]);
    printf("  %-55s %s\n", bytes, setting->variable);

    if (setting->type == SETTING_FLAG || !setting->fallback[0])
        print_sentence(printer, "      ", "%s", setting->help);
    else
        print_sentence(printer, "      ", "%s (default: %s)", setting->help, setting->fallback);
}

static void print_help(void)
{
    puts("usage: drawprof run [OPTIONS] [--] PROGRAM [ARGUMENTS]\n\n"
         "Runs a Vulkan or OpenGL program, records it, and prints the report to standard\n"
         "error. Ends with the program's status. Each option is also a variable.\n");
    struct printer printer = printer_to(stdout, true);
    for (size_t i = 0; i < setting_count; i++)
        print_setting(&setting_table[i], &printer);
}

static void apply(const struct setting *setting, bool from_option, struct settings *settings)
{
    const char *value = getenv(setting->variable);
    char bytes[256];
    struct text problem = TEXT_IN(bytes);
    if (value && !setting_parse(setting, value, settings, &problem))
        usage_error("run", "%s%s: %s", from_option ? "--" : "",
                    from_option ? setting->option : setting->variable, bytes);
    /* A launch script may change the folder before the library reads the path. */
    if (setting_make_absolute(setting, settings))
        CHECK_ALLOC(setenv(setting->variable, (const char *)settings + setting->offset, 1) == 0);
}

char **run_options_read(int argc, char **argv, struct settings *settings)
{
    struct option options[setting_count + 2];
    bool from_option[setting_count];
    for (size_t i = 0; i < setting_count; i++) {
        const struct setting *setting = &setting_table[i];
        options[i] = (struct option){
            setting->option, setting->type == SETTING_FLAG ? no_argument : required_argument, NULL,
            strcmp(setting->option, "out") == 0 ? 'o' : FIRST_SETTING + (int)i};
        from_option[i] = false;
    }
    options[setting_count] = (struct option){"help", no_argument, NULL, 'h'};
    options[setting_count + 1] = (struct option){0};

    for (int option; (option = next_option(argc, argv, "+:ho:", options)) != -1;) {
        if (option == 'h') {
            print_help();
            return NULL;
        }
        for (size_t i = 0; i < setting_count; i++) {
            if (options[i].val != option)
                continue;
            CHECK_ALLOC(setenv(setting_table[i].variable, options[i].has_arg ? optarg : "1", 1) ==
                        0);
            from_option[i] = true;
        }
    }

    settings_init(settings);
    for (size_t i = 0; i < setting_count; i++)
        apply(&setting_table[i], from_option[i], settings);
    if (settings->stages[0])
        option_stage_rules("run", settings->stages);
    if (optind == argc)
        usage_error("run", "name the program to run");
    return argv + optind;
}

#include <stdio.h>

#include "cli/commands.h"
#include "cli/install/registration.h"
#include "cli/options/options.h"
#include "cli/ui/messages.h"

static const char install_usage[] =
    "usage: drawprof install [OPTIONS]\n\n"
    "Registers the Vulkan layer where this copy of drawprof lies. A program then records\n"
    "when DRAWPROF=1 is in its environment, however it is started. OpenGL still needs\n"
    "`drawprof run`. After moving drawprof, install again.\n\n";

static const char uninstall_usage[] =
    "usage: drawprof uninstall [OPTIONS]\n\n"
    "Undoes `drawprof install`. Captures, settings and drawprof's own files stay.\n\n";

/* False if it has printed the help. */
static bool parse(int argc, char **argv, const char *usage, bool *for_all_users)
{
    const struct option_row rows[] = {
        {"all-users", NULL, "for every user, and on Windows for elevated programs too", OPTION_FLAG,
         for_all_users},
    };
    struct command_syntax syntax = {usage, rows, COUNT_OF(rows)};
    char **operands = options_parse(&syntax, argc, argv);
    if (!operands)
        options_print_help(&syntax);
    else
        refuse_operands(argv[0], operands);
    return operands;
}

int command_install(int argc, char **argv)
{
    bool for_all_users = false;
    if (!parse(argc, argv, install_usage, &for_all_users))
        return EXIT_SUCCESS;
    struct installation installation = installation_find();
    registration_add(&installation, for_all_users);
    printf("The Vulkan layer is registered for %s. DRAWPROF=1 turns it on.\n",
           for_all_users ? "all users" : "this user");
    fflush(stdout);
    installation_warn(&installation, API_SETTING_VULKAN);
    return EXIT_SUCCESS;
}

int command_uninstall(int argc, char **argv)
{
    bool for_all_users = false;
    if (parse(argc, argv, uninstall_usage, &for_all_users))
        printf("The Vulkan layer %s registered for %s.\n",
               registration_remove(for_all_users) ? "is no longer" : "was not",
               for_all_users ? "all users" : "this user");
    return EXIT_SUCCESS;
}

#include "common/settings/user_folders.h"

#include <stdio.h>
#include <stdlib.h>

static bool below_variable(char folder[PATH_MAX], const char *variable, const char *rest)
{
    const char *value = getenv(variable);
    return value && value[0] == '/' && snprintf(folder, PATH_MAX, "%s%s", value, rest) < PATH_MAX;
}

bool user_home_folder(char folder[PATH_MAX])
{
    return below_variable(folder, "HOME", "");
}

bool user_settings_folder(char folder[PATH_MAX])
{
    return below_variable(folder, "XDG_CONFIG_HOME", "") ||
           below_variable(folder, "HOME", "/.config");
}

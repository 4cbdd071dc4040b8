#include "cli/run/sandbox.h"

char **sandbox_command(char **argv, const struct installation *installation,
                       const struct run_settings *settings)
{
    (void)installation, (void)settings;
    return argv;
}

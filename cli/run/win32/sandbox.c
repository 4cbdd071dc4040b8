#include "cli/run/sandbox.h"

struct sandbox sandbox_open(char **argv, const struct installation *installation,
                            const struct run_settings *settings)
{
    (void)installation, (void)settings;
    return (struct sandbox){argv};
}

void sandbox_watch(struct sandbox *sandbox)
{
    (void)sandbox;
}

void sandbox_print_limits(struct printer *printer)
{
    (void)printer;
}

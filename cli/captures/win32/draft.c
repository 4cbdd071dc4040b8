#include "cli/captures/draft.h"

/* The C library opens it so that nobody can remove it meanwhile. */
void draft_remove_on_signal(const char *path)
{
    (void)path;
}

/* It has its folder's access list, as any new file does. */
void draft_take_permissions(const char *path, const char *model)
{
    (void)path;
    (void)model;
}

/* What the system does for the file that a view is written to before that gets its name. */
#pragma once

/* Has a signal that ends the command remove the file, unless `path` has been emptied by then. */
void draft_remove_on_signal(const char *path);

/* Those of `model`, or if that is missing, those of any new file. */
void draft_take_permissions(const char *path, const char *model);

/* Sets the variables that bring the layer and the shim into the programs that this one starts. */
#pragma once

#include <limits.h>

#include "common/settings/settings.h"

#define LIBRARY_NAME "libdrawprof.so"

/* Found from where the command itself lies, so the tree may be moved. */
struct installation {
    char libdir[PATH_MAX];
    char libdir_32[PATH_MAX]; /* empty if there is no library for 32-bit programs */
    char datadir[PATH_MAX];
};

/* Fails with a message if a part is missing. */
struct installation installation_find(void);

/* If so, a launcher that replaces LD_LIBRARY_PATH loses the shim. */
bool installation_needs_library_path(const struct installation *installation);

void injection_enable(const struct installation *installation, enum api_setting api);

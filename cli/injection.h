/* Sets the variables that bring the layer and the shim into the programs that this one starts. */
#pragma once

#include <limits.h>

#include "core/settings.h"

#define LIBRARY_NAME "libdrawprof.so"

/* Found from where the command itself lies, so the tree may be moved. */
struct installation {
    char libdir[PATH_MAX];
    char datadir[PATH_MAX];
};

/* Fails with a message if a part is missing. */
struct installation installation_find(void);

void injection_enable(const struct installation *installation, enum api_setting api);

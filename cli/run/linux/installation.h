/* What only an installation on Linux is asked. */
#pragma once

#include "cli/run/installation.h"

/* The entry for LD_PRELOAD, from malloc. */
char *installation_preload(const struct installation *installation);

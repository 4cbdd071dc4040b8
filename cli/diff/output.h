/* A diff for a terminal and for scripts. */
#pragma once

#include "analysis/diff.h"
#include "cli/json.h"
#include "cli/printer.h"

void diff_text(const struct diff *diff, const struct profile *before, const struct profile *after,
               struct printer *printer);

/* Scripts rely on its names: add to them, and change none. */
json_t *diff_json(const struct diff *diff, const struct profile *before,
                  const struct profile *after);

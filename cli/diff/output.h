/* A diff for a terminal and for scripts. */
#pragma once

#include "analysis/diff/diff.h"
#include "cli/ui/json.h"
#include "cli/ui/printer.h"

void diff_text(const struct diff *diff, const struct profile *before, const struct profile *after,
               struct printer *printer);

/* Scripts rely on its names: add to them, and change none. */
json_t *diff_json(const struct diff *diff, const struct profile *before,
                  const struct profile *after);

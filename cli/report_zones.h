/* The report's tree of the zones that a program marked with drawprof.h. */
#pragma once

#include "analysis/profile.h"
#include "cli/json.h"
#include "cli/printer.h"

/* Prints nothing if there are none. */
void report_zones_text(const struct profile *profile, struct printer *printer);

json_t *report_zones_json(const struct profile *profile);

/* The report as one page that works offline. */
#pragma once

#include "analysis/profile.h"

/* The profile must keep ranges, and this ends them. `out_path` is as in output.h. Exits 1 on
 * failure. */
void html_report_write(const struct profile *profile, const char *out_path);

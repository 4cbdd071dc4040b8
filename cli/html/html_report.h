/* The report as one page that works offline. */
#pragma once

#include "analysis/profile.h"

/* `capture` is NULL for the newest, and `out_path` "-" for standard output. Exits 1 on failure. */
void html_report_write(const struct profile *profile, const char *capture, const char *out_path);

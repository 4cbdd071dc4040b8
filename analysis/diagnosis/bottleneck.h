/* The rules that turn a load into a verdict. docs/report.md gives them in words. */
#pragma once

#include "analysis/verdicts.h"

/* `load` is averaged. */
struct verdict judge(const struct profile *profile, const struct window_summary *load);

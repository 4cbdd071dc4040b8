/* Which waits of a path last until a time. One frame cannot show that; the cadence of many does. */
#pragma once

#include "analysis/diagnosis/cadence.h"
#include "analysis/diagnosis/path.h"

/* The same path, with those waits as PATH_DISPLAY or PATH_LIMITER. The caller finishes it. */
struct path pacing_find(const struct model *model, const struct path *path,
                        const struct cadence *cadence);

/* The path of a window's normal frames. Only some of them are walked, so that long runs stay quick.
 */
#pragma once

#include "analysis/diagnosis/cadence.h"
#include "analysis/diagnosis/path.h"

struct window_path {
    struct path path; /* with its pacing; empty if there is no normal frame */
    struct cadence cadence;
};

/* The window must be recent: see recent_waits.h. The caller finishes the path. */
struct window_path window_path_of(const struct model *model, const struct window *window);

/* When frames reached the display, where the driver has told. */
#pragma once

#include "analysis/model/model.h"

/* Of the steady frames. */
struct display_times {
    struct spread latency_ms; /* from the present; empty if nothing is known */
    double refresh_ms;        /* NAN unless frames keep to a fixed rate */
    bool refresh_is_inferred;
    double missed_refreshes; /* at which the display got no new picture; or NAN */
    double late_frames;      /* that followed one of those */
};

struct display_times display_times_of(const struct model *model);

/* Each is NAN if it is not known. */
struct shown_frame {
    double since_present_ms, since_start_ms;
    double since_last_ms; /* since the frame before it was shown */
    double missed_refreshes;
};

struct shown_frame shown_frame_of(const struct model *model, const struct frame *frame,
                                  double refresh_ms);

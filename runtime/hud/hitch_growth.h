/* What grew in a hitch, from the sums of the threads that call the API. */
#pragma once

#include "runtime/hud/frame_list.h"

/* The report's word for the cause, or a coarser one. Unless draws are timed, they lie in `app`. */
const char *hitch_growth_name(struct frame_list frames, size_t index, bool times_draws);

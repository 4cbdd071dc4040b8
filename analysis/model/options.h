/* What the user asks of an analysis. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "analysis/outline/moment.h"
#include "common/symbols/debug_symbols.h"

struct profile_options {
    uint64_t from_ns;
    uint64_t to_ns;
    bool has_frame; /* then `frame` is compared with its neighbours, hitch or not */
    uint64_t frame;
    const char *debug_dir;                 /* or NULL */
    debug_downloader *download;            /* or NULL, to ask no server */
    const struct stage_rules *stage_rules; /* or NULL for those that the capture keeps */
    bool keeps_addresses; /* of every stack in the range, or in `frame`: see address_stacks.h */
    bool keeps_ranges;    /* for a view that selects ranges and frames by itself */
    bool cuts_slices; /* for lists of events; sums need from_ns and to_ns moved to slices' edges */
    struct moment from,
        to; /* where given, they set from_ns and to_ns once the capture is outlined */
};

#define WHOLE_CAPTURE ((struct profile_options){.to_ns = UINT64_MAX})

static inline bool options_include(const struct profile_options *options, uint64_t time_ns)
{
    return time_ns >= options->from_ns && time_ns < options->to_ns;
}

static inline bool options_overlap(const struct profile_options *options, uint64_t start_ns,
                                   uint64_t duration_ns)
{
    return start_ns < options->to_ns && start_ns + duration_ns >= options->from_ns;
}

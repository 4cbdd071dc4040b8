/*
 * Takes the time of a pause out of the records, and puts gaps in its place. It cuts between slices,
 * so those who make records need not know of it.
 */
#pragma once

#include "common/capture/record.h"

struct pause_filter {
    /* Gets every record. One that `is_paused` matters only if it is a definition, or uses one. */
    void (*pass)(const struct record *record, bool is_paused);
    bool is_paused;

    bool wants_pause;
    uint64_t wanted_since_ns;
    uint64_t slice_end_ns; /* of the latest, also in a pause */
    uint64_t pause_start_ns;
    uint64_t gap_end_ns; /* how far the pause has been written */
};

/* Start from all zero, with the first two members set. */
void pause_filter_want(struct pause_filter *filter, bool paused, uint64_t now_ns);
void pause_filter_add(struct pause_filter *filter, const struct record *record);

/* Writes what is left of a pause that lasts to the end. */
void pause_filter_flush(struct pause_filter *filter);

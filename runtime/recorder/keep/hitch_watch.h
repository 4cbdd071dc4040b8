/* Finds the hitches among the frames as they are written, and the time that explains each. */
#pragma once

#include "common/capture/hitch_rule.h"
#include "common/capture/records_cpu.h"

enum {
    HITCH_WATCH_FRAMES = 128
};

struct hitch_watch {
    void (*found)(void *context, uint64_t from_ns, uint64_t until_ns, uint64_t frame_ns);
    void *context;
    uint64_t stall_ns;

    uint64_t lengths_ns[HITCH_WATCH_FRAMES], ends_ns[HITCH_WATCH_FRAMES];
    size_t count, judged;
    uint64_t first_frame_ns; /* when frame 0 ended */
    uint64_t since_ns;       /* a frame that began earlier was not seen whole */
};

/* Start from all zero, with the first three members set. */
void hitch_watch_add_frame(struct hitch_watch *watch, const struct frame_record *frame);

/* Returns from when on records may still be needed, for a frame that is open or not yet judged. */
uint64_t hitch_watch_advance(struct hitch_watch *watch, uint64_t now_ns);

/* Judges the last frames with the neighbours that they have, and forgets all before `now_ns`. */
void hitch_watch_restart(struct hitch_watch *watch, uint64_t now_ns);

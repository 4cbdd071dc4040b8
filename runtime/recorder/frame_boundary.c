#include "runtime/recorder/frame_boundary.h"

/* The window's entry, or else the one that has been idle longest. */
static struct paced_window *find(struct frame_pacer *pacer, uint64_t window)
{
    struct paced_window *oldest = pacer->windows;
    for (struct paced_window *each = oldest; each < pacer->windows + FRAME_PACER_WINDOWS; each++) {
        if (each->window == window)
            return each;
        if (each->frames_then < oldest->frames_then)
            oldest = each;
    }
    return oldest;
}

bool frame_pacer_present(struct frame_pacer *pacer, const uint64_t *windows, size_t window_count)
{
    bool ends_frame = false;
    for (size_t i = 0; i < window_count && !ends_frame; i++) {
        const struct paced_window *known = find(pacer, windows[i]);
        ends_frame =
            !pacer->leader || (known->window == windows[i] && known->frames_then == pacer->frames);
        if (ends_frame)
            pacer->leader = windows[i];
    }

    pacer->frames += ends_frame;
    for (size_t i = 0; i < window_count; i++)
        *find(pacer, windows[i]) = (struct paced_window){windows[i], pacer->frames};
    return ends_frame;
}

void frame_pacer_forget(struct frame_pacer *pacer, uint64_t window)
{
    if (pacer->leader == window)
        pacer->leader = 0;
}

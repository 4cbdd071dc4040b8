#include "runtime/recorder/frame_boundary.h"

/* The surface's entry, or else the one that has been idle longest. */
static struct known_surface *find(struct frame_boundary *boundary, uint64_t surface)
{
    struct known_surface *oldest = boundary->surfaces;
    for (struct known_surface *each = oldest; each < boundary->surfaces + FRAME_BOUNDARY_SURFACES;
         each++) {
        if (each->surface == surface)
            return each;
        if (each->frames_then < oldest->frames_then)
            oldest = each;
    }
    return oldest;
}

bool frame_boundary_present(struct frame_boundary *boundary, const uint64_t *surfaces,
                            size_t surface_count)
{
    bool ends_frame = false;
    for (size_t i = 0; i < surface_count && !ends_frame; i++) {
        const struct known_surface *known = find(boundary, surfaces[i]);
        ends_frame = !boundary->leader ||
                     (known->surface == surfaces[i] && known->frames_then == boundary->frames);
        if (ends_frame)
            boundary->leader = surfaces[i];
    }

    boundary->frames += ends_frame;
    for (size_t i = 0; i < surface_count; i++)
        *find(boundary, surfaces[i]) = (struct known_surface){surfaces[i], boundary->frames};
    return ends_frame;
}

void frame_boundary_forget(struct frame_boundary *boundary, uint64_t surface)
{
    if (boundary->leader == surface)
        boundary->leader = 0;
}

#include "analysis/outline/main_surface.h"

#include "common/util/checked_alloc.h"

/* A window that was made again has stopped presenting; a toolbar goes on. */
enum {
    PRESENTS_OF_STAYING = 8
};

void surface_histories_add(struct surface_histories *surfaces, const struct surface_record *record,
                           size_t next_frame)
{
    struct surface_history *surface = FIND_OR_ADD(&surfaces->by_id, record->id, &surfaces->all,
                                                  (struct surface_history){record->id, 1});
    if (record->width != NOT_MEASURED && record->height != NOT_MEASURED)
        surface->area = (double)record->width * (double)record->height;
    if (surface->frames == 0)
        surface->first_frame = next_frame;
    surface->frames += record->frames;
    surface->late_presents = record->frames ? 0 : surface->late_presents + record->presents;
}

const struct surface_history *main_surface_find(const struct surface_histories *surfaces)
{
    const struct surface_history *most = NULL;
    ARRAY_FOR_EACH (surface, &surfaces->all) {
        double pixels = (double)surface->frames * surface->area;
        double most_pixels = most ? (double)most->frames * most->area : -1;
        if (!most || pixels > most_pixels || (pixels == most_pixels && surface->area > most->area))
            most = surface;
    }
    return most;
}

size_t main_surface_frames_before(const struct surface_histories *surfaces)
{
    const struct surface_history *game = main_surface_find(surfaces);
    size_t count = 0;
    ARRAY_FOR_EACH (surface, &surfaces->all) {
        if (surface->frames > 0 && surface->first_frame < game->first_frame &&
            surface->late_presents >= PRESENTS_OF_STAYING)
            count = game->first_frame;
    }
    return count;
}

void surface_histories_finish(struct surface_histories *surfaces)
{
    ARRAY_FINISH(&surfaces->all);
    map_finish(&surfaces->by_id);
}

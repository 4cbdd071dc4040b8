#include "analysis/model/surfaces.h"

#include "common/util/checked_alloc.h"

bool surfaces_add(struct surfaces *surfaces, const struct collector_context *context,
                  const struct record *record)
{
    struct surface_record part;
    if (!record_decode(record, surface_record_code, &part))
        return false;
    if (!context->includes_slice)
        return true;
    struct surface *surface = FIND_OR_ADD(&surfaces->by_id, part.id, &surfaces->all,
                                          (struct surface){NOT_MEASURED, NOT_MEASURED});
    if (part.width != NOT_MEASURED && part.height != NOT_MEASURED) {
        surface->width = part.width;
        surface->height = part.height;
    }
    surface->presents += part.presents;
    surface->frames += part.frames;
    return true;
}

static double area_of(const struct surface *surface)
{
    return surface->width == NOT_MEASURED ? 0 : (double)surface->width * (double)surface->height;
}

const struct surface *surfaces_main(const struct surfaces *surfaces)
{
    const struct surface *most = NULL;
    ARRAY_FOR_EACH (surface, &surfaces->all) {
        if (!most || surface->frames > most->frames ||
            (surface->frames == most->frames && area_of(surface) > area_of(most)))
            most = surface;
    }
    return most;
}

void surfaces_finish(struct surfaces *surfaces)
{
    ARRAY_FINISH(&surfaces->all);
    map_finish(&surfaces->by_id);
}

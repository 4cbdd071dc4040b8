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

const struct surface *surfaces_main(const struct surfaces *surfaces, const struct outline *outline)
{
    const struct surface_history *game = main_surface_find(&outline->surfaces);
    const uint64_t *index = game ? map_find(&surfaces->by_id, game->id) : NULL;
    return index ? &surfaces->all.items[*index - 1] : NULL;
}

void surfaces_finish(struct surfaces *surfaces)
{
    ARRAY_FINISH(&surfaces->all);
    map_finish(&surfaces->by_id);
}

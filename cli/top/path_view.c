#include "cli/top/path_view.h"

enum {
    FIGURE_WIDTH = 10
};

void path_view_fill(const struct period *period, struct listing *listing)
{
    const struct verdict *verdict = period->verdict;
    listing_add_section(listing, (struct section){"Path",
                                                  "what an ordinary frame waits for",
                                                  {"ms/frame", "% of it"},
                                                  FIGURE_WIDTH,
                                                  STYLE_CPU,
                                                  "No ordinary frame was followed in this time."});
    if (!verdict)
        return;
    const struct shown_path *path = &verdict->path;
    for (const struct shown_part *part = path->parts; part < path->parts + path->count; part++) {
        double share = ratio_of(part->ms, path->frame_ms);
        listing_add_row(listing,
                        (struct row){listing_text(listing, "%s", path_part_words(path, part).text),
                                     part->is_inferred ? "inferred" : NULL,
                                     .figures = {part->ms, 100 * share}, .share = share});
    }

    /* The header may have room for only a part of it. */
    listing_add_section(listing, (struct section){bound_title(verdict->bound)});
    listing_add_row(listing, (struct row){verdict->evidence});
    if (period->is_whole && period->profile->verdicts.advice[0])
        listing_add_row(listing, (struct row){period->profile->verdicts.advice});
}

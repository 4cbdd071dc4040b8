/* The page's verdicts. That of a range is put together from those of its windows. */
#include "cli/report/html/page_data.h"

enum {
    MAX_EVIDENCES = 1500 /* in a longer run, only some windows keep their sentences */
};

static void pack_path(packing *packed, struct page *page, const struct shown_path *path)
{
    pack(packed, path->count);
    for (const struct shown_part *part = path->parts; part < path->parts + path->count; part++) {
        pack(packed, page_list_name(&page->names, path_kind_name(part->kind)));
        pack(packed, page_list_name(&page->names, part->thread ? part->thread : ""));
        pack(packed, 2 * whole_number_of(1000 * part->ms + 0.5) + part->is_inferred);
    }
}

json_t *page_verdicts(struct page *page)
{
    const struct verdicts *verdicts = &page->profile->verdicts;
    size_t spacing = verdicts->windows.count / MAX_EVIDENCES + 1, next_told[BOUND_COUNT] = {0};
    json_t *evidences = json_array(), *bounds = json_array();
    packing packed = {0};
    pack_path(&packed, page, &verdicts->run.path);
    uint64_t end_us = 0;
    for (size_t i = 0; i < verdicts->windows.count; i++) {
        const struct verdict *verdict = &verdicts->windows.items[i];
        const struct window *window = &page->profile->cpu.windows.items[i];
        bool is_told = i >= next_told[verdict->bound];
        if (is_told) {
            next_told[verdict->bound] = i + spacing;
            json_push(evidences, json_string(verdict->evidence));
        }
        pack(&packed, window->start_ns / NS_PER_US - end_us);
        end_us = window->end_ns / NS_PER_US;
        pack(&packed, end_us - window->start_ns / NS_PER_US);
        pack(&packed, 2 * verdict->bound + is_told);
        pack(&packed, whole_number_of(1000 * verdict->judged_ms));
        pack(&packed, whole_number_of(verdict->judged_frames + 0.5));
        pack_path(&packed, page, &verdict->path);
    }
    for (int bound = 0; bound < BOUND_COUNT; bound++)
        json_push(bounds,
                  json_pack("{ss ss}", "name", bound_name(bound), "title", bound_title(bound)));
    return json_pack("{si ss ss so so so so}", "bound", (int)verdicts->run.bound, "evidence",
                     verdicts->run.evidence, "advice", verdicts->advice, "tid",
                     json_count(verdicts->run.tid), "bounds", bounds, "evidences", evidences,
                     "packed", packed_json(&packed));
}

/* The page's step sums. To fit, steps are made longer, and samples are taken together. */
#include <stdlib.h>

#include "analysis/wording/rule_text.h"
#include "cli/report/html/page_data.h"
#include "cli/ui/format.h"
#include "common/util/checked_alloc.h"
#include "common/util/hash.h"

enum {
    MAX_SUM_BYTES = 4000000,
    MAX_STACK_BYTES = 2500000,
    BYTES_OF_SERIES = 24, /* which no length of step saves */
};

/* The second part of a cell is left out where it is that of the entry before. */
static void pack_series(packing *packed, const struct sum_series *series)
{
    size_t size = sum_entry_words(series);
    pack(packed, series->row);
    pack(packed, series->words.count / size);
    uint64_t last_step = 0, last_rest = 0;
    for (const uint64_t *entry = series->words.items;
         entry < series->words.items + series->words.count; entry += size) {
        struct step_cell cell = cell_unpack(*entry);
        uint64_t rest = 16 * subtract_or_zero(cell.frame_step, cell.slice_step) + cell.scopes;
        pack(packed, 2 * (cell.slice_step - last_step) + (rest != last_rest));
        if (rest != last_rest)
            pack(packed, rest);
        for (size_t i = 1; i < size; i++)
            pack(packed, entry[i]);
        last_step = cell.slice_step;
        last_rest = rest;
    }
}

static bool fits(const struct step_sums *sums, bool of_stacks)
{
    packing packed = {0};
    size_t bytes = 0;
    ARRAY_FOR_EACH (series, &sums->series) {
        packed.count = 0;
        if ((series->kind == SUM_STACK) == of_stacks)
            pack_series(&packed, series);
        bytes += subtract_or_zero(packed.count, of_stacks ? BYTES_OF_SERIES / 2 : BYTES_OF_SERIES);
    }
    ARRAY_FINISH(&packed);
    return bytes <= (of_stacks ? MAX_STACK_BYTES : MAX_SUM_BYTES);
}

/*
 * Entries below `least_us` are joined, in order, until they have as much. Each stands where one of
 * its parts stood, chosen by weight, so totals stay exact and no range is favoured.
 */
static void thin_samples(struct sum_series *series, uint64_t least_us)
{
    uint64_t *words = series->words.items, *open = NULL;
    size_t kept = 0;
    for (size_t at = 0; at < series->words.count; at += 2) {
        uint64_t cell = words[at], us = words[at + 1];
        if (open && us < least_us) {
            open[1] += us;
            if (us && hash_bytes(series->row, &cell, sizeof cell) % open[1] < us)
                open[0] = cell;
        } else {
            open = us < least_us ? &words[kept] : open;
            words[kept++] = cell;
            words[kept++] = us;
        }
        open = open && open[1] < least_us ? open : NULL;
    }
    series->words.count = kept;
}

/* Returns the time that a sample now stands for, or 0 if they are as they were taken. */
static uint64_t make_fit(struct step_sums *sums)
{
    step_sums_tidy(sums);
    while (!fits(sums, false) && step_sums_lengthen(sums))
        continue;
    uint64_t least_us = 0;
    while (!fits(sums, true) && least_us < UINT32_MAX) {
        least_us = MAX(2 * least_us, 2000);
        ARRAY_FOR_EACH (series, &sums->series) {
            if (series->kind == SUM_STACK)
                thin_samples(series, least_us);
        }
        step_sums_tidy(sums);
    }
    return least_us;
}

static void renumber_rows(struct page *page, struct step_sums *sums)
{
    const struct profile *profile = page->profile;
    size_t pipelines = profile->detail.pipelines.count;
    size_t stacks = STACK_ROWS * profile->ranges->stacks.addresses.stacks.count;
    uint32_t *rows = CHECK_ALLOC(calloc(MAX(pipelines, stacks) + 1, sizeof *rows));
    for (size_t i = 0; i < pipelines; i++)
        rows[i] = profile->detail.pipelines.items[i].sums[SCOPE_ALL].draws ? page_pipeline(page, i)
                                                                           : NO_ROW;
    step_sums_renumber(sums, SUM_PIPELINE, rows, pipelines);
    for (uint32_t i = 0; i < stacks; i++)
        rows[i] = page_stack_row(page, i);
    step_sums_renumber(sums, SUM_STACK, rows, stacks);
    free(rows);
}

/* Each start, the roundest option that means it, and the first frame that ends in the step. */
static json_t *steps_json(const struct profile *profile, const struct steps *steps)
{
    const struct frame_table *frames = &profile->frames;
    uint64_t after_last =
        frames->all.count ? frames->all.items[frames->all.count - 1].index + 1 : 0;
    packing packed = {0};
    for (size_t i = 0; i < steps->starts_ns.count; i++) {
        uint64_t start_ns = steps->starts_ns.items[i];
        size_t frame = frame_table_count_before(frames, start_ns);
        pack(&packed, start_ns);
        pack(&packed, steps_round_start_ns(steps, i));
        pack(&packed, frame < frames->all.count ? frames->all.items[frame].index : after_last);
    }
    return json_pack("{so so so}", "packed", packed_json(&packed), "stride_s",
                     json_seconds(steps->stride_ns), "to_s",
                     steps->span.end_ns == UINT64_MAX ? json_null()
                                                      : json_seconds(profile->asked.end_ns));
}

static json_t *kinds_json(const struct step_sums *sums)
{
    packing packed[SUM_KIND_COUNT] = {0};
    ARRAY_FOR_EACH (series, &sums->series)
        pack_series(&packed[series->kind], series);
    json_t *kinds = json_object();
    for (int kind = 0; kind < SUM_KIND_COUNT; kind++) {
        const struct sum_layout *layout = &sum_layouts[kind];
        json_t *fields = json_array();
        for (unsigned i = 0; i < layout->width; i++)
            json_push(fields, json_string(layout->fields[i]));
        json_put(kinds, layout->name,
                 json_pack("{so si so}", "fields", fields, "maximum", (int)layout->maximum - 1,
                           "packed", packed_json(&packed[kind])));
    }
    return kinds;
}

static void put_row(json_t *rows, size_t row, json_t *meaning)
{
    json_put(rows, format_text("%zu", row).text, meaning);
}

/* Each is a tid, whether it is blocked or in calls, and the name of a rule's stage if it has one.
 */
static json_t *sampled_rows(const struct samples *samples, const struct rule_times *times)
{
    json_t *rows = json_object();
    MAP_FOR_EACH (entry, &times->series_by_key) {
        uint32_t part = (uint32_t)entry->key;
        put_row(
            rows, (size_t)entry->value - 1,
            json_pack("[obo]", json_count(entry->key >> 32), part % 2,
                      part / 2 ? page_name(samples_claim_name(samples, part / 2)) : json_null()));
    }
    return rows;
}

static json_t *cpu_rows(struct page *page)
{
    const struct profile *profile = page->profile;
    json_t *stages = json_array(), *threads = json_array(), *calls = json_array();
    json_t *zones = json_array(), *causes = json_array();
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        json_push(stages, json_pack("{ss sb sb}", "name", stage_name(stage), "waits",
                                    stage_is_waiting(stage), "slow", stage_is_slow(stage)));
    ARRAY_FOR_EACH (thread, &profile->cpu.threads)
        json_push(threads, json_count(page_lane(page, thread->tid, thread->name)));
    ARRAY_FOR_EACH (command, &profile->cpu.commands)
        json_push(calls, command->name ? json_pack("[oi]", page_name(command->name), command->stage)
                                       : json_integer(0));
    ARRAY_FOR_EACH (zone, &profile->zones.nodes)
        json_push(zones, json_pack("[oi]", page_name(zone->name), (int)zone->parent));
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        json_push(causes, json_string(cause_name(cause)));
    return json_pack("{so so so so so so so}", "stage", stages, "thread", threads, "call", calls,
                     "zone", zones, "hitch", causes, "rule",
                     sampled_rows(profile->samples, samples_rule_times(profile->samples)), "block",
                     sampled_rows(profile->samples, samples_blocked_times(profile->samples)));
}

static json_t *rows_json(struct page *page)
{
    const struct profile *profile = page->profile;
    json_t *rows = cpu_rows(page), *passes = json_object(), *queues = json_array();
    ARRAY_FOR_EACH (pass, &profile->gpu.passes)
        put_row(passes, pass->label,
                json_pack("[os]", page_name(run_info_name(&profile->run, pass->label)),
                          gpu_span_kind_name(pass->kind)));
    ARRAY_FOR_EACH (queue, &profile->gpu.queues)
        json_push(queues, page_name(queue->info.name));
    json_put(rows, "pass", passes);
    json_put(rows, "queue", queues);
    return rows;
}

json_t *page_sums(struct page *page)
{
    struct step_sums *sums = &page->profile->ranges->sums;
    renumber_rows(page, sums);
    uint64_t sample_us = make_fit(sums);
    char bytes[512];
    struct text preset = TEXT_IN(bytes);
    say_chosen_preset(&preset, page->profile->samples);
    return json_pack("{so so so so so}", "steps", steps_json(page->profile, &sums->steps), "kinds",
                     kinds_json(sums), "rows", rows_json(page), "sample_ms",
                     json_ms(sample_us * NS_PER_US), "preset", page_name(bytes));
}

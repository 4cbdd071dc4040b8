/* The page's excerpts. excerpts.js reads them in the same order. Times are microseconds. */
#include <stdlib.h>

#include "cli/report/html/page_data.h"
#include "cli/tables/stage_rows.h"
#include "common/util/checked_alloc.h"
#include "common/util/search.h"

enum {
    BYTES_OF_EXCERPT = 40, /* beside its packing */
    LISTED_IN_FRAME = 100, /* slow calls, long zones and pipelines, each */
};

struct frame_item {
    uint64_t frame;
    uint64_t weight;
    size_t index;
};

/* The items of one list by frame, and the heaviest first in each. */
typedef ARRAY(struct frame_item) frame_items;

struct excerpt_writer {
    struct page *page;
    frame_items calls, zones, pipelines;
    packing packed;
    uint64_t last_us; /* from which the next moment is counted */
};

static int compare_items(const void *a, const void *b)
{
    const struct frame_item *first = a, *second = b;
    return COMPARE(first->frame, second->frame) ?: COMPARE(second->weight, first->weight);
}

static void index_by_frame(struct excerpt_writer *writer)
{
    const struct profile *profile = writer->page->profile;
    ARRAY_FOR_EACH (call, &profile->cpu.slow_calls)
        CHECK_ALLOC(ARRAY_PUSH(&writer->calls, (struct frame_item){call->frame, call->duration_ns,
                                                                   writer->calls.count}));
    ARRAY_FOR_EACH (zone, &profile->zones.long_zones)
        CHECK_ALLOC(ARRAY_PUSH(&writer->zones, (struct frame_item){zone->frame, zone->duration_ns,
                                                                   writer->zones.count}));
    ARRAY_FOR_EACH (event, &profile->detail.events) {
        double ms = pipeline_compile_ms(&profile->detail.pipelines.items[event->pipeline].build);
        CHECK_ALLOC(ARRAY_PUSH(&writer->pipelines,
                               (struct frame_item){event->frame, whole_number_of(ms * NS_PER_MS),
                                                   writer->pipelines.count}));
    }
    ARRAY_SORT(&writer->calls, compare_items);
    ARRAY_SORT(&writer->zones, compare_items);
    ARRAY_SORT(&writer->pipelines, compare_items);
}

/* Packs how many the frame has and how many follow, and returns those. They need no finish. */
static frame_items pack_count(packing *packed, const frame_items *items, uint64_t frame)
{
    size_t first = frame ? SEARCH_COUNT_UP_TO(items, frame - 1) : 0;
    size_t count = SEARCH_COUNT_UP_TO(items, frame) - first, listed = MIN(count, LISTED_IN_FRAME);
    pack(packed, count - listed);
    pack(packed, listed);
    return (frame_items){count ? items->items + first : NULL, listed};
}

static void pack_lists(struct excerpt_writer *writer, uint64_t frame)
{
    const struct profile *profile = writer->page->profile;
    packing *packed = &writer->packed;
    frame_items items = pack_count(packed, &writer->calls, frame);
    ARRAY_FOR_EACH (item, &items) {
        pack(packed, profile->cpu.slow_calls.items[item->index].command);
        pack(packed, profile->cpu.slow_calls.items[item->index].thread);
        pack(packed, item->weight / NS_PER_US);
    }
    items = pack_count(packed, &writer->zones, frame);
    ARRAY_FOR_EACH (item, &items) {
        pack(packed, profile->zones.long_zones.items[item->index].node);
        pack(packed, profile->zones.long_zones.items[item->index].thread);
        pack(packed, item->weight / NS_PER_US);
    }
    items = pack_count(packed, &writer->pipelines, frame);
    ARRAY_FOR_EACH (item, &items) {
        const struct pipeline_event *event = &profile->detail.events.items[item->index];
        enum pipeline_cache cache = profile->detail.pipelines.items[event->pipeline].build.cache;
        pack(packed, page_pipeline(writer->page, event->pipeline));
        pack(packed, event->first_use);
        pack_measured(packed, cache == CACHE_UNKNOWN || event->first_use
                                  ? NOT_MEASURED
                                  : item->weight / NS_PER_US);
    }
}

static uint64_t nanoseconds(double ms)
{
    return isnan(ms) ? NOT_MEASURED : whole_number_of(ms * NS_PER_MS + 0.5);
}

/* In nanoseconds, for the cost of a draw. */
static void pack_part(packing *packed, struct page *page, const struct frame *frame,
                      const struct frame_thread *part)
{
    const struct profile *profile = page->profile;
    pack(packed, 2 * (uint64_t)part->thread + part->light);
    pack(packed, part->upload_bytes);
    pack_measured(packed, nanoseconds(part->running_ms));
    pack_measured(packed, nanoseconds(part->runnable_ms));

    struct period period = {profile, .start_ns = frame_start_ns(frame), .end_ns = frame->end_ns};
    struct thread_sum sum = thread_sum_of_frame(part);
    struct thread_times times = thread_times_of_sum(&period, &sum);
    struct thread_stages rows = thread_stages_of(&period, &times);
    pack(packed, rows.rules.count);
    ARRAY_FOR_EACH (rule, &rows.rules) {
        pack(packed, page_list_name(&page->names, rule->name));
        pack(packed, nanoseconds(rule->ms));
    }
    pack(packed, rows.stages.count);
    ARRAY_FOR_EACH (row, &rows.stages) {
        pack(packed, row->index);
        pack(packed, nanoseconds(row->ms));
        if (row->index == STAGE_APP)
            pack_measured(packed, nanoseconds(row->waiting_ms));
    }
}

static void pack_span(struct excerpt_writer *writer, uint64_t start_us, uint64_t end_us)
{
    pack_signed(&writer->packed, (int64_t)(start_us - writer->last_us));
    pack(&writer->packed, subtract_or_zero(end_us, start_us));
    writer->last_us = start_us;
}

static void pack_frame(struct excerpt_writer *writer, size_t index)
{
    const struct profile *profile = writer->page->profile;
    const struct frame *frame = &profile->frames.all.items[index];
    const struct outline_frame *outlined = &profile->outline.frames.items[index];
    packing *packed = &writer->packed;
    pack_span(writer, frame_start_ns(frame) / NS_PER_US, frame->end_ns / NS_PER_US);
    pack(packed, outlined->kind);
    pack_measured(packed, frame->cpu_ns);
    pack_measured(packed, gpu_frame_busy_ns(&profile->gpu, frame->index));
    pack(packed, 2 * (uint64_t)outlined->draws + outlined->work_is_estimated);
    pack(packed, frame->thread_count);
    for (size_t i = 0; i < frame->thread_count; i++)
        pack_part(packed, writer->page, frame,
                  &profile->frames.threads.items[frame->first_thread + i]);
    pack_lists(writer, frame->index);
}

static void pack_threads(struct excerpt_writer *writer, const struct excerpt *excerpt)
{
    packing *packed = &writer->packed;
    const struct excerpt_wait *wait = excerpt->waits.items;
    pack(packed, excerpt->threads.count);
    ARRAY_FOR_EACH (thread, &excerpt->threads) {
        pack(packed,
             2 * (uint64_t)page_lane(writer->page, thread->tid, thread->name) + thread->has_waits);
        pack(packed, thread->wait_count);
        for (size_t i = 0; i < thread->wait_count; i++, wait++) {
            const char *call = wait->command              ? wait->command
                               : wait->stage != STAGE_APP ? stage_name(wait->stage)
                                                          : NULL;
            pack_span(writer, wait->start_ns / NS_PER_US, wait->end_ns / NS_PER_US);
            pack(packed,
                 call ? 2ull * page_list_name(&writer->page->names, call) + 1 : 2ull * wait->kind);
        }
    }
}

static void pack_events(struct excerpt_writer *writer, const struct excerpt *excerpt,
                        uint64_t first_frame)
{
    struct page *page = writer->page;
    packing *packed = &writer->packed;
    pack_threads(writer, excerpt);
    pack(packed, excerpt->samples.count);
    ARRAY_FOR_EACH (sample, &excerpt->samples) {
        pack_span(writer, sample->start_us, sample->start_us + sample->us);
        pack(packed, page_stack_row(page, sample->row));
    }
    pack(packed, excerpt->spans.count);
    ARRAY_FOR_EACH (span, &excerpt->spans) {
        uint64_t start_us = span->start_ns / NS_PER_US;
        pack_span(writer, start_us, start_us + (span->end_ns - span->start_ns + 500) / NS_PER_US);
        pack(packed, span->queue);
        pack(packed, page_list_name(&page->names, run_info_name(&page->profile->run, span->label)));
        pack_signed(packed, (int64_t)(span->frame - first_frame));
    }
    pack(packed, excerpt->route.count);
    ARRAY_FOR_EACH (stretch, &excerpt->route) {
        pack_span(writer, stretch->start_ns / NS_PER_US, stretch->end_ns / NS_PER_US);
        pack(packed, stretch->is_gpu ? 0 : page_lane(page, stretch->tid, "(unnamed)") + 1);
        pack(packed, stretch->waits);
    }
    pack(packed, excerpt->usual_frames);
    pack(packed, excerpt->usual_stacks.count);
    ARRAY_FOR_EACH (stack, &excerpt->usual_stacks) {
        pack(packed, page->stacks_of_nodes[stack->node]);
        pack(packed, stack->time.running_us);
        pack(packed, stack->time.blocked_us);
    }
}

/* Where its events do not fit, the figures of its frames may. */
static bool pack_excerpt(struct excerpt_writer *writer, const struct excerpt *excerpt, size_t room)
{
    writer->packed.count = writer->last_us = 0;
    for (size_t i = 0; i < excerpt->count; i++)
        pack_frame(writer, excerpt->first + i);
    size_t of_frames = writer->packed.count;
    if (excerpt->has_events)
        pack_events(writer, excerpt, writer->page->profile->frames.all.items[excerpt->first].index);
    if (writer->packed.count > room && excerpt->is_hitch)
        writer->packed.count = of_frames;
    return writer->packed.count <= room;
}

json_t *page_excerpts(struct page *page, size_t room)
{
    struct excerpt_writer writer = {page};
    index_by_frame(&writer);
    json_t *list = json_array();
    ARRAY_FOR_EACH (excerpt, &page->profile->ranges->excerpts.kept) {
        if (!pack_excerpt(&writer, excerpt, room))
            continue;
        const struct frame *first = &page->profile->frames.all.items[excerpt->first];
        room = subtract_or_zero(room, writer.packed.count + BYTES_OF_EXCERPT);
        json_push(list, json_pack("[ooooo]", json_count(first->index), json_count(excerpt->count),
                                  json_count(frame_start_ns(first) / NS_PER_US),
                                  json_count(first[excerpt->count - 1].end_ns / NS_PER_US),
                                  packed_json(&writer.packed)));
    }
    ARRAY_FINISH(&writer.packed);
    ARRAY_FINISH(&writer.calls);
    ARRAY_FINISH(&writer.zones);
    ARRAY_FINISH(&writer.pipelines);
    return list;
}

#include "runtime/recorder/keep/retention.h"

#include <stdlib.h>
#include <string.h>

/* Parts of the file's limit, as divisors. */
enum {
    SHARE_OF_OLD = 4, /* for hitches, and again for marks. Beyond it the recent past comes first. */
    SHARE_OF_TIMELINE = 4,
    TIMELINE_PARTS = 8,
};

#define REMOVE_AT(array, index)                                     \
    memmove((array)->items + (index), (array)->items + (index) + 1, \
            (--(array)->count - (index)) * sizeof(__typeof__(*(array)->items)))

void retention_finish(struct retention *retention)
{
    ARRAY_FOR_EACH (segment, &retention->segments)
        free(*segment);
    ARRAY_FINISH(&retention->segments);
    ARRAY_FINISH(&retention->protections);
    ARRAY_FINISH(&retention->earlier_numberings);
    ARRAY_FINISH(&retention->earlier_timelines);
    page_writer_finish(&retention->pages);
}

static struct segment *newest_segment(const struct retention *retention)
{
    size_t count = retention->segments.count;
    return count ? retention->segments.items[count - 1] : NULL;
}

static size_t first_open_index(const struct retention *retention)
{
    size_t first = (size_t)subtract_or_zero(retention->segments.count, OPEN_SEGMENTS);
    return MAX(first, retention->old_count);
}

struct segment *retention_add_segment(struct retention *retention, uint64_t start_ns)
{
    const struct segment *before = newest_segment(retention);
    struct segment *segment = malloc(sizeof *segment);
    if (!segment || !ARRAY_PUSH(&retention->segments, segment)) {
        free(segment);
        return NULL;
    }
    *segment = (struct segment){.number = ++retention->last_segment,
                                .start_ns = start_ns,
                                .end_ns = start_ns,
                                .recorded_ns = before ? before->recorded_ns : 0};
    size_t kept = 0;
    ARRAY_FOR_EACH (protection, &retention->protections) {
        if (protection->until_ns > start_ns) {
            segment->worth = MAX(segment->worth, protection->worth);
            retention->protections.items[kept++] = *protection;
        }
    }
    retention->protections.count = kept;
    return segment;
}

struct segment *retention_find_segment(const struct retention *retention, uint64_t time_ns)
{
    struct segment *found = NULL;
    for (size_t i = first_open_index(retention); i < retention->segments.count; i++) {
        if (!found || retention->segments.items[i]->start_ns <= time_ns)
            found = retention->segments.items[i];
    }
    return found;
}

bool retention_protect(struct retention *retention, uint64_t from_ns, uint64_t until_ns,
                       uint64_t worth)
{
    for (size_t i = retention->segments.count; i-- > 0;) {
        struct segment *segment = retention->segments.items[i];
        if (segment->end_ns <= from_ns && segment != newest_segment(retention))
            break;
        if (segment->start_ns < until_ns)
            segment->worth = MAX(segment->worth, worth);
    }
    return ARRAY_PUSH(&retention->protections, (struct protection){until_ns, worth});
}

void retention_use_numbering(struct retention *retention, struct segment *segment)
{
    if (segment->last_numbering == retention->numbering.number)
        return;
    if (!segment->first_numbering)
        segment->first_numbering = retention->numbering.number;
    ARRAY_FOR_EACH (numbering, &retention->earlier_numberings)
        numbering->segment_count +=
            segment->last_numbering > 0 && numbering->number > segment->last_numbering;
    retention->numbering.segment_count++;
    segment->last_numbering = retention->numbering.number;
}

bool retention_start_numbering(struct retention *retention)
{
    struct numbering *current = &retention->numbering;
    if (current->segment_count == 0)
        page_writer_drop(&retention->pages, &current->stream);
    else if (!ARRAY_PUSH(&retention->earlier_numberings, *current))
        return false;
    *current = (struct numbering){.number = current->number + 1};
    return true;
}

static void release_numberings(struct retention *retention, const struct segment *segment)
{
    if (!segment->last_numbering)
        return;
    retention->numbering.segment_count -= segment->last_numbering == retention->numbering.number;
    for (size_t i = retention->earlier_numberings.count; i-- > 0;) {
        struct numbering *numbering = &retention->earlier_numberings.items[i];
        if (numbering->number < segment->first_numbering ||
            numbering->number > segment->last_numbering || --numbering->segment_count > 0)
            continue;
        page_writer_drop(&retention->pages, &numbering->stream);
        REMOVE_AT(&retention->earlier_numberings, i);
    }
}

static void drop_segment(struct retention *retention, size_t index)
{
    struct segment *segment = retention->segments.items[index];
    page_writer_drop(&retention->pages, &segment->stream);
    release_numberings(retention, segment);
    free(segment);
    REMOVE_AT(&retention->segments, index);
    retention->old_count -= index < retention->old_count;
}

bool retention_limit_timeline(struct retention *retention)
{
    uint32_t part = MAX(retention->pages.capacity / SHARE_OF_TIMELINE / TIMELINE_PARTS, 1);
    if (retention->timeline.page_count < part || !page_is_full(retention->timeline.used + 64))
        return true;
    if (!ARRAY_PUSH(&retention->earlier_timelines, retention->timeline))
        return false;
    retention->timeline = (struct page_stream){0};
    if (retention->earlier_timelines.count == TIMELINE_PARTS) {
        page_writer_drop(&retention->pages, &retention->earlier_timelines.items[0]);
        REMOVE_AT(&retention->earlier_timelines, 0);
    }
    return true;
}

static void expire_oldest_recent(struct retention *retention)
{
    if (retention->segments.items[retention->old_count]->worth)
        retention->old_count++;
    else
        drop_segment(retention, retention->old_count);
}

void retention_expire(struct retention *retention, uint64_t keep_ns, uint64_t needed_from_ns)
{
    while (retention->old_count + 1 < retention->segments.count) {
        const struct segment *oldest = retention->segments.items[retention->old_count];
        if (oldest->recorded_ns + keep_ns > newest_segment(retention)->recorded_ns ||
            oldest->end_ns > needed_from_ns)
            return;
        expire_oldest_recent(retention);
    }
}

/* Of the old segments that stay for hitches, or of those for marks. */
struct old_summary {
    uint64_t least_worth, most_worth; /* 0 if there are none */
    uint32_t pages;                   /* with the numberings that no recent segment needs */
};

static struct old_summary summarize_old(const struct retention *retention, bool of_marks)
{
    struct old_summary old = {0};
    uint32_t first_recent = retention->segments.items[retention->old_count]->first_numbering;
    size_t next = 0;
    for (size_t i = 0; i < retention->old_count; i++) {
        const struct segment *segment = retention->segments.items[i];
        if ((segment->worth >= WORTH_OF_MARK(0)) != of_marks)
            continue;
        old.least_worth = old.least_worth ? MIN(old.least_worth, segment->worth) : segment->worth;
        old.most_worth = MAX(old.most_worth, segment->worth);
        old.pages += segment->stream.page_count;
        for (; next < retention->earlier_numberings.count; next++) {
            const struct numbering *numbering = &retention->earlier_numberings.items[next];
            if (numbering->number > segment->last_numbering || numbering->number == first_recent)
                break;
            if (numbering->number >= segment->first_numbering)
                old.pages += numbering->stream.page_count;
        }
    }
    return old;
}

/* The worth of what goes before the recent past does, or 0. */
static uint64_t find_old_to_drop(const struct retention *retention, bool is_last_resort)
{
    if (retention->old_count == 0)
        return 0;
    for (int of_marks = 0; of_marks < 2; of_marks++) {
        struct old_summary old = summarize_old(retention, of_marks);
        bool takes_too_much = old.least_worth < old.most_worth &&
                              old.pages > retention->pages.capacity / SHARE_OF_OLD;
        if (old.least_worth && (takes_too_much || is_last_resort))
            return old.least_worth;
    }
    return 0;
}

/* All of one hitch or mark goes together, since a part would explain nothing. */
static void drop_old_of_worth(struct retention *retention, uint64_t worth)
{
    for (size_t i = retention->old_count; i-- > 0;) {
        if (retention->segments.items[i]->worth == worth)
            drop_segment(retention, i);
    }
}

static bool drop_least_valuable(struct retention *retention, const struct page_stream *spared)
{
    bool has_closed_recent = first_open_index(retention) > retention->old_count;
    uint64_t worth = find_old_to_drop(retention, !has_closed_recent);
    if (worth) {
        drop_old_of_worth(retention, worth);
        return true;
    }
    for (size_t i = retention->old_count; !has_closed_recent; i++) {
        if (i + 1 >= retention->segments.count)
            return false;
        if (&retention->segments.items[i]->stream != spared) {
            drop_segment(retention, i);
            return true;
        }
    }
    expire_oldest_recent(retention);
    return true;
}

bool retention_make_room(struct retention *retention, const struct page_stream *stream, size_t size)
{
    while (!page_writer_has_room(&retention->pages, stream, size)) {
        if (!drop_least_valuable(retention, stream))
            return false;
    }
    return true;
}

void retention_commit(struct retention *retention)
{
    const struct page_stream *open[MAX_OPEN_PAGES] = {&retention->lasting, &retention->timeline,
                                                      &retention->numbering.stream};
    size_t count = 3;
    for (size_t i = first_open_index(retention); i < retention->segments.count; i++)
        open[count++] = &retention->segments.items[i]->stream;
    page_writer_commit(&retention->pages, open, count);
}

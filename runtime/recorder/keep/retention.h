/* The streams of a capture with --keep, and the choice of which to drop. */
#pragma once

#include "common/capture/pages/page_writer.h"

/* So many of the newest segments take events that come late. */
enum {
    OPEN_SEGMENTS = 3
};

/* A hitch is worth its length. A mark is worth more than any, and a later mark more still. */
#define WORTH_OF_MARK(time_ns) (CAPTURE_TIME_LIMIT_NS + (time_ns))

/* The events of about a second. */
struct segment {
    struct page_stream stream;
    uint32_t number; /* from 1 */
    uint64_t start_ns, end_ns;
    uint64_t recorded_ns; /* from the capture's start to its end, without pauses */
    uint64_t worth;       /* of the most that it helps to explain, or 0 */
    uint32_t first_numbering, last_numbering; /* of its samples, or 0 */
};

/* The sampler's definitions, from one start at 1 to the next. */
struct numbering {
    struct page_stream stream;
    uint32_t number; /* from 1 */
    uint32_t segment_count;
};

struct protection {
    uint64_t until_ns, worth;
};

struct retention {
    struct page_writer pages;
    struct page_stream lasting;

    /* The oldest come first. The first `old_count` are there only for their worth. */
    ARRAY(struct segment *) segments;
    size_t old_count;
    uint32_t last_segment;
    ARRAY(struct protection) protections; /* of segments that are still to come */

    struct numbering numbering;
    ARRAY(struct numbering) earlier_numberings;
    struct page_stream timeline;
    ARRAY(struct page_stream) earlier_timelines;
};

/* Start from all zero, with `pages` set up. What returns false or NULL has run out of memory. */
void retention_finish(struct retention *retention);

struct segment *retention_add_segment(struct retention *retention, uint64_t start_ns);

/* The open segment for an event of that time, or NULL before the first. */
struct segment *retention_find_segment(const struct retention *retention, uint64_t time_ns);

/* Also covers segments that are still to come. */
bool retention_protect(struct retention *retention, uint64_t from_ns, uint64_t until_ns,
                       uint64_t worth);

/* The segment gets samples, and so needs the current numbering. */
void retention_use_numbering(struct retention *retention, struct segment *segment);
bool retention_start_numbering(struct retention *retention);

/* Before each record of the timeline, whose oldest part goes once it takes too much room. */
bool retention_limit_timeline(struct retention *retention);

/* Drops what is older than `keep_ns` of recorded time and has no worth, up to `needed_from_ns`. */
void retention_expire(struct retention *retention, uint64_t keep_ns, uint64_t needed_from_ns);

/* Drops the least valuable until `size` bytes fit into `stream`. False if they never do. */
bool retention_make_room(struct retention *retention, const struct page_stream *stream,
                         size_t size);

void retention_commit(struct retention *retention);

#include "analysis/model/brief_threads.h"

#include "common/util/checked_alloc.h"
#include "common/util/text.h"

#define OWN_ROW_BUSY_NS (40 * NS_PER_MS)

enum {
    WALL_PER_BUSY = 100, /* living counts for that much less than working */
    REMEMBERED_THREADS = 4096,
};

/* Two threads of one frame in one row would look like a single thread that is twice as busy. */
static uint16_t find_free_row(const struct brief_threads *brief)
{
    for (int row = 0; row < MAX_SHARED_ROWS; row++) {
        if (brief->free_from[row] <= brief->frame)
            return (uint16_t)row;
    }
    return brief->added_count % MAX_SHARED_ROWS;
}

static void forget_silent(struct brief_threads *brief)
{
    size_t kept = 0;
    map_clear(&brief->threads_by_id);
    ARRAY_FOR_EACH (thread, &brief->threads) {
        if (thread->last_seen + REMEMBERED_THREADS < brief->added_count)
            continue;
        *CHECK_ALLOC(map_insert(&brief->threads_by_id, thread->id)) = kept + 1;
        brief->threads.items[kept++] = *thread;
    }
    brief->threads.count = kept;
}

struct brief_thread *brief_threads_get(struct brief_threads *brief, uint32_t id)
{
    struct brief_thread added = {.id = id};
    if (!map_find(&brief->threads_by_id, id)) {
        added.shared_row = find_free_row(brief);
        if (++brief->added_count % REMEMBERED_THREADS == 0)
            forget_silent(brief);
    }
    struct brief_thread *thread = FIND_OR_ADD(&brief->threads_by_id, id, &brief->threads, added);
    thread->last_seen = brief->added_count;
    /* It may live on into the next frame. */
    brief->free_from[thread->shared_row] = brief->frame + 2;
    return thread;
}

void brief_thread_define(struct brief_thread *thread, uint32_t tid, const char *name)
{
    thread->tid = tid;
    text_print(thread->name, sizeof thread->name, "%s", name);
}

/* The bar rises with the rows, so their number grows only as the root of the run's length. */
static bool earns_row(uint64_t weight_ns, size_t row_count)
{
    return weight_ns >= OWN_ROW_BUSY_NS * row_count / THREADS_WITHOUT_SHARING;
}

bool brief_thread_outgrows(struct brief_thread *thread, struct thread_use use, size_t row_count)
{
    uint64_t *weight_ns = &thread->weights_ns[use.source];
    *weight_ns += use.busy_ns + use.wall_ns / WALL_PER_BUSY;
    return earns_row(*weight_ns, row_count);
}

void brief_threads_fold_report(struct unsampled_thread_record *report,
                               const struct map *rows_by_tid)
{
    if (rows_by_tid->count < THREADS_WITHOUT_SHARING || map_find(rows_by_tid, report->tid) ||
        earns_row(report->running_ns, rows_by_tid->count))
        return;
    report->tid = 0;
    report->name = BRIEF_THREADS_NAME;
}

void brief_threads_finish(struct brief_threads *brief)
{
    ARRAY_FINISH(&brief->threads);
    map_finish(&brief->threads_by_id);
}

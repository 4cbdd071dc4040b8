#include "analysis/model/brief_threads.h"

#include "common/util/checked_alloc.h"

#define OWN_ROW_BUSY_NS (10 * NS_PER_MS)

enum {
    WALL_PER_BUSY = 100 /* living counts for that much less than working */
};

/* Two threads of one frame in one row would look like a single thread that is twice as busy. */
static uint16_t find_free_row(const struct brief_threads *brief)
{
    for (int row = 0; row < MAX_SHARED_ROWS; row++) {
        if (brief->free_from[row] <= brief->frame)
            return (uint16_t)row;
    }
    return brief->threads.count % MAX_SHARED_ROWS;
}

struct brief_thread *brief_threads_get(struct brief_threads *brief, struct resource_budget *budget,
                                       uint32_t id)
{
    struct brief_thread added = {0};
    if (!map_find(&brief->threads_by_id, id)) {
        budget_take_memory(budget, sizeof added + MAP_ENTRY_BYTES);
        added.shared_row = find_free_row(brief);
    }
    struct brief_thread *thread = FIND_OR_ADD(&brief->threads_by_id, id, &brief->threads, added);
    /* It may live on into the next frame. */
    brief->free_from[thread->shared_row] = brief->frame + 2;
    return thread;
}

/* The bar rises with the rows, so their number grows only as the root of the run's length. */
bool brief_thread_outgrows(struct brief_thread *thread, struct thread_use use, size_t row_count)
{
    uint64_t *weight_ns = &thread->weights_ns[use.source];
    *weight_ns += use.busy_ns + use.wall_ns / WALL_PER_BUSY;
    return *weight_ns >= OWN_ROW_BUSY_NS * row_count / THREADS_WITHOUT_SHARING;
}

void brief_threads_finish(struct brief_threads *brief)
{
    ARRAY_FINISH(&brief->threads);
    map_finish(&brief->threads_by_id);
}

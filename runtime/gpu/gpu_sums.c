#include "runtime/gpu/gpu_sums.h"

#include <stdatomic.h>

#include "common/os/lock.h"
#include "common/util/array.h"
#include "common/util/map.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"

enum {
    COSTLY_DRAWS_PER_SLICE = 10
};

static atomic_bool distrusted;

/* The map leads to an index in the array, plus one. */
static os_mutex lock = OS_MUTEX_INIT;
static ARRAY(struct gpu_draw_sum) sums;
static struct map sums_by_pipeline;
static struct gpu_draw costliest[COSTLY_DRAWS_PER_SLICE];

static void rank_locked(const struct gpu_draw *draw)
{
    size_t index = COSTLY_DRAWS_PER_SLICE - 1;
    if (draw->ns <= costliest[index].ns)
        return;
    for (; index > 0 && costliest[index - 1].ns < draw->ns; index--)
        costliest[index] = costliest[index - 1];
    costliest[index] = *draw;
}

static bool add_draw_locked(const struct gpu_draw *draw)
{
    uint64_t *index = map_insert(&sums_by_pipeline, draw->pipeline);
    if (index && !*index && ARRAY_PUSH(&sums, (struct gpu_draw_sum){draw->pipeline}))
        *index = sums.count;
    if (!index || !*index)
        return false;
    sums.items[*index - 1].draws++;
    sums.items[*index - 1].ns += draw->ns;
    rank_locked(draw);
    return true;
}

void gpu_sums_flush_draws(struct gpu_draw_batch *batch)
{
    if (batch->count > 0 && !recording_has_ended()) {
        os_mutex_lock(&lock);
        for (uint32_t i = 0; i < batch->count; i++)
            self_stats_add_drops(DROP_GPU_DRAWS, !add_draw_locked(&batch->draws[i]));
        os_mutex_unlock(&lock);
    }
    batch->count = 0;
}

void gpu_sums_add_draw(struct gpu_draw_batch *batch, struct gpu_draw draw)
{
    batch->draws[batch->count++] = draw;
    if (batch->count == GPU_DRAW_BATCH_SIZE)
        gpu_sums_flush_draws(batch);
}

void gpu_sums_distrust_draws(const char *reason)
{
    atomic_store_explicit(&distrusted, true, memory_order_relaxed);
    log_note("GPU times of single draws and pipelines cannot be trusted, because %s.", reason);
}

static void send_draws_locked(void)
{
    struct gpu_draw_sums_record record = {!atomic_load_explicit(&distrusted, memory_order_relaxed)};
    for (size_t i = 0; i < sums.count; i++) {
        record.sums[record.count++] = sums.items[i];
        if (record.count == GPU_DRAW_SUMS_MAX || i + 1 == sums.count) {
            record_queue_send(RECORD_GPU_DRAW_SUMS, gpu_draw_sums_record_code, &record);
            record.count = 0;
        }
    }
    for (size_t i = 0; i < COSTLY_DRAWS_PER_SLICE && costliest[i].ns; i++) {
        record_queue_send(RECORD_GPU_COSTLY_DRAW, gpu_draw_code, &costliest[i]);
        costliest[i].ns = 0;
    }
    sums.count = 0;
    map_clear(&sums_by_pipeline);
}

void gpu_sums_send(void)
{
    os_mutex_lock(&lock);
    send_draws_locked();
    os_mutex_unlock(&lock);
}

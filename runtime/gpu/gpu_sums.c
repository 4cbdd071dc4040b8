#include "runtime/gpu/gpu_sums.h"

#include <pthread.h>
#include <stdatomic.h>

#include "common/util/array.h"
#include "common/util/map.h"
#include "runtime/process/log.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/recorder/recorder.h"

enum {
    COSTLY_DRAWS_PER_SLICE = 10
};

static atomic_bool distrusted;

/* The maps lead to a place in their array, plus one. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct gpu_draw_sum) sums;
static struct map sums_by_pipeline;
static ARRAY(struct gpu_counters_record) counter_sums;
static struct map counters_by_label;
static struct gpu_draw costliest[COSTLY_DRAWS_PER_SLICE];

static void rank_locked(const struct gpu_draw *draw)
{
    size_t place = COSTLY_DRAWS_PER_SLICE - 1;
    if (draw->ns <= costliest[place].ns)
        return;
    for (; place > 0 && costliest[place - 1].ns < draw->ns; place--)
        costliest[place] = costliest[place - 1];
    costliest[place] = *draw;
}

static bool add_draw_locked(const struct gpu_draw *draw)
{
    uint64_t *place = map_insert(&sums_by_pipeline, draw->pipeline);
    if (place && !*place && ARRAY_PUSH(&sums, (struct gpu_draw_sum){draw->pipeline}))
        *place = sums.count;
    if (!place || !*place)
        return false;
    sums.items[*place - 1].draws++;
    sums.items[*place - 1].ns += draw->ns;
    rank_locked(draw);
    return true;
}

void gpu_sums_flush_draws(struct gpu_draw_batch *batch)
{
    if (batch->count > 0 && !recorder_has_ended()) {
        pthread_mutex_lock(&lock);
        for (uint32_t i = 0; i < batch->count; i++)
            tally_drop(DROP_GPU_DRAWS, !add_draw_locked(&batch->draws[i]));
        pthread_mutex_unlock(&lock);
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

void gpu_sums_add_counters(const struct gpu_counters_record *counters)
{
    if (recorder_has_ended())
        return;
    pthread_mutex_lock(&lock);
    uint64_t *place = map_insert(&counters_by_label, counters->label);
    if (place && *place) {
        gpu_counters_add(&counter_sums.items[*place - 1], counters);
    } else if (place && ARRAY_PUSH(&counter_sums, *counters)) {
        *place = counter_sums.count;
    } else {
        tally_drop(DROP_GPU_COUNTERS, counters->passes);
    }
    pthread_mutex_unlock(&lock);
}

static void send_draws_locked(void)
{
    struct gpu_draw_sums_record record = {!atomic_load_explicit(&distrusted, memory_order_relaxed)};
    for (size_t i = 0; i < sums.count; i++) {
        record.sums[record.count++] = sums.items[i];
        if (record.count == GPU_DRAW_SUMS_MAX || i + 1 == sums.count) {
            outbox_send(RECORD_GPU_DRAW_SUMS, gpu_draw_sums_record_code, &record);
            record.count = 0;
        }
    }
    for (size_t i = 0; i < COSTLY_DRAWS_PER_SLICE && costliest[i].ns; i++) {
        outbox_send(RECORD_GPU_COSTLY_DRAW, gpu_draw_code, &costliest[i]);
        costliest[i].ns = 0;
    }
    sums.count = 0;
    map_clear(&sums_by_pipeline);
}

void gpu_sums_send(void)
{
    pthread_mutex_lock(&lock);
    send_draws_locked();
    ARRAY_FOR_EACH (counters, &counter_sums)
        outbox_send(RECORD_GPU_COUNTERS, gpu_counters_record_code, counters);
    counter_sums.count = 0;
    map_clear(&counters_by_label);
    pthread_mutex_unlock(&lock);
}

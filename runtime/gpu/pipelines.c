#include "runtime/gpu/pipelines.h"

#include <stdatomic.h>

#include "common/capture/records_run.h"
#include "common/util/text.h"
#include "runtime/gpu/label_stack.h"
#include "runtime/process/clock.h"
#include "runtime/process/frame_counter.h"
#include "runtime/process/record_queue.h"

uint32_t pipelines_created(struct pipeline_record *pipeline)
{
    static atomic_uint last_id;
    pipeline->id = atomic_fetch_add_explicit(&last_id, 1, memory_order_relaxed) + 1;
    pipeline->frame = frame_counter_current();
    pipeline->time_ns = clock_now_ns();
    record_queue_send_once(RECORD_PIPELINE, pipeline_record_code, pipeline);
    return pipeline->id;
}

void pipelines_named(uint32_t id, const char *name, size_t length)
{
    char cut[LABEL_PATH_SIZE];
    text_print(cut, sizeof cut, "%.*s", (int)MIN(length, sizeof cut), name);
    record_queue_send(RECORD_PIPELINE_NAME, name_record_code, &(struct name_record){id, cut});
}

void pipelines_first_used(uint32_t id)
{
    record_queue_send(RECORD_PIPELINE_FIRST_USE, pipeline_record_code,
                      &(struct pipeline_record){id, frame_counter_current(), clock_now_ns(), 0});
}

/* GPU time by label, by queue, by frame and by window. Busy time is the union of the spans. */
#pragma once

#include "analysis/model/change_list.h"
#include "analysis/model/run_info.h"
#include "analysis/model/spread.h"
#include "common/capture/reader.h"
#include "common/capture/records_gpu.h"
#include "common/util/array.h"
#include "common/util/map.h"
#include "common/util/sweep.h"

struct gpu_pass_sum {
    struct spread ms; /* of the spans that were submitted in the scope */
    uint64_t busy_ns; /* of any spans, as far as they lie in it */
};

struct gpu_pass {
    uint32_t label;          /* for run_info_name */
    enum gpu_span_kind kind; /* of its first span, or a pass if any is */
    struct gpu_pass_sum sums[SCOPE_COUNT];
};

struct gpu_queue {
    struct gpu_queue_record info;
    uint64_t busy_ns[SCOPE_COUNT];
    struct spread latency_ms[SCOPE_COUNT]; /* from a submit to the start of its first span */
    uint64_t covered_until_ns;
    uint64_t last_submit_ns;
};

/* What one frame submitted to one queue. */
struct gpu_frame_queue {
    uint32_t queue;      /* an index in `queues` */
    uint32_t next;       /* the frame's next queue: an index in frame_queues plus one, or 0 */
    uint64_t latency_ns; /* of its first submit */
    uint64_t busy_ns;
};

struct gpu_frame {
    uint64_t number;
    uint64_t busy_ns;
    uint64_t covered_until_ns;
    uint32_t first_queue; /* like gpu_frame_queue's `next` */
};

struct recent_span {
    uint64_t frame;
    uint32_t label : 30;
    uint32_t kind : 2;
    float ms;
};

struct gpu_profile {
    uint64_t busy_ns[SCOPE_COUNT];
    uint64_t span_count;           /* in the range */
    uint64_t latest_frame;         /* that has spans */
    ARRAY(struct gpu_pass) passes; /* in order of appearance */
    ARRAY(struct gpu_queue) queues;
    ARRAY(struct gpu_frame) frames;
    ARRAY(struct gpu_frame_queue) frame_queues;

    /* These lead to an index in their array, plus one. */
    ARRAY(uint32_t) passes_by_label;
    struct map queues_by_id;
    struct map frames_by_number; /* only those that are out of step with the first */
    ARRAY(uint64_t) busy_by_slice;
    ARRAY(struct time_span) busy_after_slices; /* it waits for the outline to get that far */
    const struct outline *outline;
    const struct scopes *scopes;
    struct time_span in_every_scope; /* around the latest span, so that the next needs no search */
    struct resource_budget *budget;
    struct step_sums *steps; /* or NULL */
    struct sweep sweep;
    uint64_t covered_until_ns;
    ARRAY(struct recent_span) recent; /* a ring */
    uint64_t recent_count;
    struct change_list changed_passes; /* for interval_deltas */
};

/* It keeps all four pointers. */
void gpu_init(struct gpu_profile *gpu, const struct outline *outline, const struct scopes *scopes,
              struct resource_budget *budget);
bool gpu_add_queue(struct gpu_profile *gpu, const struct collector_context *context,
                   const struct record *record);
bool gpu_add_spans(struct gpu_profile *gpu, const struct collector_context *context,
                   const struct gpu_spans_record *work);
void gpu_update(struct gpu_profile *gpu);
void gpu_finish(struct gpu_profile *gpu);

/* Like gpu_update, but only for spans that began before `time_ns`, so that later ones can come. */
void gpu_settle(struct gpu_profile *gpu, uint64_t time_ns);

/* The spans that came last, from an `age` of 0. NULL beyond what is remembered. */
const struct recent_span *gpu_recent_span(const struct gpu_profile *gpu, size_t age);

/* NULL if there is no queue. Of equally busy ones, the first. */
const struct gpu_queue *gpu_busiest_queue(const struct gpu_profile *gpu);

/* The device that did the work. NULL if there is none, or if there are several and no times. */
const char *gpu_main_device(const struct gpu_profile *gpu);

/* Whether the busiest queue is a software driver's. */
bool gpu_is_software(const struct gpu_profile *gpu);

/* NULL, or NOT_MEASURED, for a frame none of whose work was timed. */
const struct gpu_frame *gpu_frame_find(const struct gpu_profile *gpu, uint64_t frame_number);
uint64_t gpu_frame_busy_ns(const struct gpu_profile *gpu, uint64_t frame_number);

/* The frame's queue that follows `after`, or its first for NULL. NULL at the end. */
const struct gpu_frame_queue *gpu_frame_next_queue(const struct gpu_profile *gpu,
                                                   uint64_t frame_number,
                                                   const struct gpu_frame_queue *after);

/* Between two edges of slices. NOT_MEASURED if the capture has no GPU times. */
uint64_t gpu_busy_between_ns(const struct gpu_profile *gpu, uint64_t start_ns, uint64_t end_ns);

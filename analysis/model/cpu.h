/* Where each thread's time went: by command, by stage and by window. */
#pragma once

#include "analysis/model/brief_threads.h"
#include "analysis/model/change_list.h"
#include "analysis/model/context.h"
#include "analysis/model/spread.h"
#include "common/capture/reader.h"
#include "common/capture/records_cpu.h"
#include "common/util/array.h"
#include "common/util/map.h"

struct call_sum {
    uint64_t count;
    uint64_t self_ns;
    uint64_t bytes;
    uint64_t lead_in_ns;
    uint64_t lead_in_count; /* the calls that lead_in_ns was measured over */
    bool sampled;           /* self_ns comes from sampled calls, wholly or in part */
    bool slept;             /* sleep was taken off lead_in_ns, by estimate */
};

struct cpu_command {
    const char *name; /* NULL if the capture does not define it */
    enum api api;
    enum stage stage;
    struct call_sum sums[SCOPE_COUNT];
};

/* A thread's time over a window or the range. Its stages add up to its wall time. */
struct thread_sum {
    uint32_t thread; /* its index in `threads` */
    struct thread_time time;
    uint64_t spinning_ns; /* running inside `wait` and `present`, as far as frames tell */
    struct call_sum stages[STAGE_COUNT];
};

struct cpu_thread {
    uint32_t tid;
    const char *name;
    bool is_shared; /* by brief threads, one after another; the tid is 0 */
    struct thread_sum total;
    struct thread_sum steady;   /* of the steady frames, without lead-ins */
    struct thread_sum ordinary; /* likewise, but with the lead-ins of the slices within them */
    struct spread frame_ms[STAGE_COUNT];
    size_t awake_until;        /* the index after the last frame that it has a part in, or 0 */
    uint64_t open_spinning_ns; /* of the frames that have ended in the slice in progress */
    size_t open_sum; /* its index in window_threads, plus one, if that is in the open window */
};

struct window {
    uint64_t start_ns, end_ns;
    size_t first_thread, thread_count; /* in window_threads */

    /* Filled by profile_advance. */
    size_t first_frame, frame_count;
    struct spread frame_ms, cpu_ms, gpu_ms;
};

struct cpu_profile {
    bool uses_api[API_COUNT];
    ARRAY(struct cpu_command) commands; /* by their number; steady in the steady slices */
    bool has_steady_calls;
    struct call_sum stages[STAGE_COUNT]; /* over all threads, without `app` */
    struct spread frame_ms[STAGE_COUNT];
    ARRAY(struct cpu_thread) threads;
    ARRAY(struct window) windows;
    ARRAY(struct thread_sum) window_threads;
    ARRAY(struct slow_call_record) slow_calls; /* `thread` is an index in `threads` */

    uint64_t slice_start_ns;
    uint64_t gap_end_ns; /* of the latest one so far, or 0 */
    bool window_is_open;
    size_t window_first_thread;
    struct map threads_by_id; /* of those with a row of their own */
    struct brief_threads brief;
    uint32_t shared_rows[MAX_SHARED_ROWS];                /* indices in `threads`, or 0 */
    struct change_list changed_commands, changed_threads; /* for interval_deltas */
};

bool cpu_add(struct cpu_profile *cpu, const struct collector_context *context,
             const struct record *record);
void cpu_finish(struct cpu_profile *cpu);

/* The index in `threads` of the thread that the capture calls `id`. */
uint32_t cpu_thread_index(struct cpu_profile *cpu, const struct collector_context *context,
                          uint32_t id);

/* False for a brief thread that has long been silent. */
bool cpu_remembers_thread(const struct cpu_profile *cpu, uint32_t id);

/* cpu_thread_index for the thread of a part, once for each part. */
uint32_t cpu_part_index(struct cpu_profile *cpu, const struct collector_context *context,
                        const struct thread_frame_record *part);

/* Takes a thread's part in a frame that has ended. */
void cpu_add_frame_part(struct cpu_thread *thread, const struct collector_context *context,
                        const struct thread_frame_record *part);

void call_sum_add(struct call_sum *sum, const struct call_sum *part);
void thread_sum_add(struct thread_sum *sum, const struct thread_sum *part);

/* The name of the command that has taken most of a stage's time, or else the stage's own. */
const char *cpu_costliest_command(const struct cpu_profile *cpu, enum stage stage);

/* NOT_MEASURED unless every call's was. */
uint64_t call_sum_lead_in_ns(const struct call_sum *sum);

uint64_t thread_time_blocked_ns(const struct thread_time *time);

/* The time and the number of its calls. */
struct call_sum thread_sum_api(const struct thread_sum *sum);

/* The API stage with the most time. */
enum stage longest_api_stage(const double stage_ms[STAGE_COUNT], bool with_waits);

static inline uint64_t stages_draws(const struct call_sum stages[STAGE_COUNT])
{
    return draws_of(stages[STAGE_DRAW].count, stages[STAGE_DRAW].bytes);
}

/* The capture has slices, but none in the range. */
static inline bool cpu_range_is_empty(const struct cpu_profile *cpu)
{
    return cpu->windows.count == 0 && cpu->slice_start_ns > 0;
}

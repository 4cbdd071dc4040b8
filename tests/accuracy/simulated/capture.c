/* The recorder's part of the capture: calls, frames, slices and GPU work. */
#include "tests/accuracy/simulated/capture.h"

#include "common/capture/records_wait.h"
#include "tests/accuracy/game/renderer.h"
#include "tests/accuracy/game/scenario.h"

#define SLICE_NS (200 * NS_PER_MS)

enum {
    FIRST_COMMAND = 64, /* past those that every synthetic capture has */
    SURFACE = 1,
    TEXTURE_BYTES = 4 * RENDERER_TEXTURE_SIDE * RENDERER_TEXTURE_SIDE,
};

static const struct {
    enum stage stage;
    const char *names[API_COUNT];
} calls[CALL_COUNT] = {
    [CALL_WAIT] = {STAGE_WAIT, {"vkWaitForFences", "glFinish"}},
    [CALL_ACQUIRE] = {STAGE_PRESENT, {"vkAcquireNextImageKHR", NULL}},
    [CALL_CLEAR] = {STAGE_CLEAR, {NULL, "glClear"}},
    [CALL_DRAW] = {STAGE_DRAW, {"vkCmdDraw", "glDrawArrays"}},
    [CALL_COMPILE] = {STAGE_COMPILE, {"vkCreateGraphicsPipelines", "glLinkProgram"}},
    [CALL_UPLOAD] = {STAGE_UPLOAD, {"vkCmdCopyBufferToImage", "glTexSubImage2D"}},
    [CALL_SUBMIT] = {STAGE_SUBMIT, {"vkQueueSubmit", NULL}},
    [CALL_PRESENT] = {STAGE_PRESENT, {"vkQueuePresentKHR", "eglSwapBuffers"}},
};

struct thread_sums {
    struct thread_time time;
    uint64_t working_ns;
    struct slice_calls calls[CALL_COUNT]; /* CALL_NONE has the time outside calls */
};

const char *capture_call_name(enum call call)
{
    return calls[call].names[scenario.api];
}

enum stage capture_call_stage(enum call call)
{
    return calls[call].stage;
}

uint64_t capture_frame_at(uint64_t time_ns)
{
    uint64_t frame = 0;
    while (frame < history.frame_ends_ns.count && history.frame_ends_ns.items[frame] < time_ns)
        frame++;
    return frame;
}

static bool ends_in(uint64_t end_ns, struct period period)
{
    return end_ns > period.from_ns && end_ns <= period.to_ns;
}

static struct thread_sums sum_thread(const struct thread_history *thread, struct period period)
{
    struct thread_sums sums = {{period.to_ns - period.from_ns}};
    ARRAY_FOR_EACH (segment, &thread->segments) {
        if (segment->end_ns <= period.from_ns)
            continue;
        if (segment->start_ns >= period.to_ns)
            break;
        uint64_t ns = segment_overlap_ns(segment, period);
        sums.calls[segment->call].self_ns += ns;
        if (segment->state == STATE_RUNNING) {
            sums.time.running_ns += ns;
            sums.working_ns += stage_is_waiting(calls[segment->call].stage) ? 0 : ns;
        } else if (segment->state != STATE_BLOCKED) {
            sums.time.runnable_ns += ns;
        }
    }
    uint64_t last_end_ns = 0;
    ARRAY_FOR_EACH (call, &thread->calls) {
        if (ends_in(call->end_ns, period)) {
            sums.calls[call->call].count++;
            sums.calls[call->call].bytes += call->call == CALL_UPLOAD ? TEXTURE_BYTES : 0;
            sums.calls[call->call].lead_in_ns += call->start_ns - last_end_ns;
        }
        last_end_ns = call->end_ns;
    }
    return sums;
}

static void write_frame(struct synthetic *capture, uint64_t index)
{
    const uint64_t *ends_ns = history.frame_ends_ns.items;
    struct period period = {index ? ends_ns[index - 1] : 0, ends_ns[index]};
    struct frame_record frame = {index, period.to_ns, period.to_ns - period.from_ns,
                                 .thread = history.presenter + 1};
    for (uint32_t i = 0; i < history.thread_count; i++) {
        if (!capture_calls_api(i))
            continue;
        struct thread_sums sums = sum_thread(&history.threads[i], period);
        struct thread_frame_record part = {i + 1, sums.time, sums.working_ns};
        for (int call = 0; call < CALL_COUNT; call++) {
            part.stages[calls[call].stage].count += sums.calls[call].count;
            part.stages[calls[call].stage].self_ns += sums.calls[call].self_ns;
            part.stages[calls[call].stage].bytes += sums.calls[call].bytes;
        }
        synthetic_record(capture, RECORD_THREAD_FRAME, thread_frame_record_code, &part);
        frame.cpu_ns = MAX(frame.cpu_ns, sums.working_ns);
    }
    synthetic_record(capture, RECORD_FRAME, frame_record_code, &frame);
}

static void write_pipeline(struct synthetic *capture, const struct call_made *call)
{
    static uint32_t count;
    struct pipeline_record pipeline = {++count, capture_frame_at(call->end_ns), call->end_ns};
    synthetic_record(capture, RECORD_PIPELINE, pipeline_record_code, &pipeline);
    synthetic_record(capture, RECORD_PIPELINE_FIRST_USE, pipeline_record_code, &pipeline);
}

static void write_calls(struct synthetic *capture, uint32_t thread, struct period period)
{
    struct short_calls_record batch = {thread + 1};
    ARRAY_FOR_EACH (call, &history.threads[thread].calls) {
        if (!ends_in(call->end_ns, period))
            continue;
        uint32_t command = FIRST_COMMAND + call->call;
        uint64_t ns = call->end_ns - call->start_ns;
        if (call->call == CALL_COMPILE)
            write_pipeline(capture, call);
        bool is_listed =
            stage_is_slow(calls[call->call].stage) || ns >= SHORT_CALL_MIN_US * NS_PER_US;
        if (ns >= NS_PER_MS)
            synthetic_record(capture, RECORD_SLOW_CALL, slow_call_record_code,
                             &(struct slow_call_record){thread + 1, command,
                                                        capture_frame_at(call->end_ns),
                                                        call->start_ns, ns});
        else if (is_listed)
            batch.calls[batch.count++] = (struct short_call){command, (uint32_t)(ns / NS_PER_US),
                                                             call->start_ns / NS_PER_US};
        if (batch.count == WAIT_BATCH_SIZE) {
            synthetic_record(capture, RECORD_SHORT_CALLS, short_calls_record_code, &batch);
            batch.count = 0;
        }
    }
    if (batch.count)
        synthetic_record(capture, RECORD_SHORT_CALLS, short_calls_record_code, &batch);
}

static void write_thread_slice(struct synthetic *capture, uint32_t thread, struct period period)
{
    struct thread_sums sums = sum_thread(&history.threads[thread], period);
    struct thread_slice_record slice = {thread + 1, sums.time};
    for (uint32_t call = CALL_NONE + 1; call < CALL_COUNT; call++) {
        sums.calls[call].command = FIRST_COMMAND + call;
        if (sums.calls[call].count || sums.calls[call].self_ns)
            slice.calls[slice.call_count++] = sums.calls[call];
    }
    synthetic_record(capture, RECORD_THREAD_SLICE, thread_slice_record_code, &slice);
}

static void write_spans(struct synthetic *capture, const struct submission *submission)
{
    struct gpu_spans_record work = {0, submission->frame, submission->submit_ns};
    uint64_t each_ns = (submission->end_ns - submission->start_ns) / scenario.passes;
    uint64_t between_ns = scenario.barrier_ns;
    for (uint64_t i = 0; i < scenario.passes; i++) {
        uint64_t start_ns = submission->start_ns + i * each_ns;
        work.spans[work.span_count++] = (struct gpu_span){
            synthetic_label(capture, "scene"), GPU_SPAN_PASS, start_ns, each_ns - between_ns};
        if (between_ns)
            work.spans[work.span_count++] =
                (struct gpu_span){synthetic_label(capture, GPU_BETWEEN_LABEL), GPU_SPAN_BETWEEN,
                                  start_ns + each_ns - between_ns, between_ns};
    }
    synthetic_record(capture, RECORD_GPU_SPANS, gpu_spans_record_code, &work);
}

static void write_slice(struct synthetic *capture, struct period period)
{
    struct surface_record surface = {SURFACE, 1920, 1080};
    for (uint64_t i = 0; i < history.frame_ends_ns.count; i++) {
        if (ends_in(history.frame_ends_ns.items[i], period)) {
            write_frame(capture, i);
            surface.frames = ++surface.presents;
        }
    }
    ARRAY_FOR_EACH (submission, &history.submissions) {
        if (ends_in(submission->end_ns, period))
            write_spans(capture, submission);
    }
    for (uint32_t i = 0; i < history.thread_count; i++) {
        if (capture_calls_api(i)) {
            write_calls(capture, i, period);
            write_thread_slice(capture, i, period);
        }
    }
    synthetic_record(capture, RECORD_SURFACE, surface_record_code, &surface);
    bool ends_window = period.to_ns % NS_PER_S == 0 || period.to_ns == history.end_ns;
    synthetic_record(capture, RECORD_SLICE, slice_record_code,
                     &(struct slice_record){period.to_ns, ends_window});
}

static void define_run(struct synthetic *capture)
{
    for (uint32_t call = CALL_NONE + 1; call < CALL_COUNT; call++) {
        if (capture_call_name(call))
            synthetic_record(capture, RECORD_COMMAND, command_record_code,
                             &(struct command_record){FIRST_COMMAND + call, (uint32_t)scenario.api,
                                                      calls[call].stage, capture_call_name(call)});
    }
    for (uint32_t i = 0; i < history.thread_count; i++) {
        if (capture_calls_api(i))
            synthetic_record(
                capture, RECORD_THREAD, thread_record_code,
                &(struct thread_record){i + 1, capture_tid(i), history.threads[i].name});
    }
    synthetic_record(capture, RECORD_SURFACE, surface_record_code,
                     &(struct surface_record){SURFACE, 1920, 1080});
    synthetic_record(
        capture, RECORD_DISPLAY, display_record_code,
        &(struct display_record){SURFACE, (uint32_t)scenario.present_mode,
                                 scenario.present_mode == PRESENT_MODE_FIFO,
                                 scenario.tells_refresh ? scenario.refresh_ns : NOT_MEASURED});
}

void history_write_capture(const char *path)
{
    static struct synthetic capture;
    synthetic_init(&capture, (struct synthetic_options){path, "game", .api = (enum api)scenario.api,
                                                        .defines_threads = true});
    define_run(&capture);
    if (scenario.source != SOURCE_NONE)
        capture_begin_samples(&capture);
    for (uint64_t from_ns = 0; from_ns < history.end_ns; from_ns += SLICE_NS) {
        struct period period = {from_ns, MIN(from_ns + SLICE_NS, history.end_ns)};
        write_slice(&capture, period);
        capture_write_samples(&capture, period);
    }
    synthetic_record(&capture, RECORD_END, end_record_code, &(struct end_record){history.end_ns});
    synthetic_finish(&capture);
}

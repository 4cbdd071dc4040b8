/* A row for each frame. A column that PresentMon also has bears its name. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/captures/capture_load.h"
#include "cli/export/csv_cells.h"
#include "cli/export/export.h"
#include "cli/tables/frame_rows.h"
#include "cli/tables/mark_rows.h"
#include "cli/tables/thread_times.h"
#include "cli/ui/messages.h"
#include "cli/ui/progress.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

static void write_heading(FILE *out)
{
    fputs("Application,ProcessID,Frame,TimeInSeconds,MsBetweenPresents,MsCPUBusy,MsGPUBusy,"
          "MsInPresentAPI,MsSubmitToGPUStart,MsGPUIdle,Draws,UploadBytes,ReadbackBytes,Sampled,"
          "Hitch",
          out);
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        fprintf(out, ",%s_ms", stage_name(stage));
    fputs(",MsAppRunning,MsAppWaiting,MsGapBefore,Marks,"
          "MsUntilDisplayed,MsBetweenDisplayChange,DisplayLatency,MissedRefreshes\n",
          out);
}

/* Of the queue that the frame gave most work. */
static double latency_ms(const struct gpu_profile *gpu, uint64_t index)
{
    const struct gpu_frame_queue *busiest = NULL, *queue = NULL;
    while ((queue = gpu_frame_next_queue(gpu, index, queue))) {
        if (!busiest || queue->busy_ns > busiest->busy_ns)
            busiest = queue;
    }
    return busiest ? ms_of(busiest->latency_ns) : NAN;
}

static void write_frame(FILE *out, const struct export_request *request,
                        const struct profile *profile, uint32_t sleepers, size_t index)
{
    const struct frame *frame = &profile->frames.all.items[index];
    struct frame_thread sum = {.stage_ms[STAGE_APP] = sleepers * ms_of(frame->duration_ns)};
    double present_ms = 0, waiting_ms = sum.stage_ms[STAGE_APP];
    for (size_t i = 0; i < frame->thread_count; i++) {
        const struct frame_thread *part = &profile->frames.threads.items[frame->first_thread + i];
        if (part->thread == frame->presenter)
            present_ms = part->stage_ms[STAGE_PRESENT];
        if (!export_takes_thread(request, &profile->cpu.threads.items[part->thread]))
            continue;
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            sum.stage_ms[stage] += part->stage_ms[stage];
        waiting_ms += frame_app_waiting_ms(profile, frame, part);
        sum.draws += part->draws;
        sum.upload_bytes += part->upload_bytes;
        sum.readback_bytes += part->readback_bytes;
        sum.light |= part->light;
    }

    /* One thread often records the draws that a later frame shows. */
    const struct outline_frame *shown = &profile->outline.frames.items[index];
    if (!request->filter.thread) {
        sum.draws = shown->draws;
        sum.upload_bytes = shown->upload_bytes;
        sum.readback_bytes = shown->readback_bytes;
    }

    double ms = ms_of(frame->duration_ns);
    double gpu_ms = ms_of(gpu_frame_busy_ns(&profile->gpu, frame->index));
    fprintf(out, ",%" PRIu64 ",%.6f", frame->index, (double)frame->end_ns / NS_PER_S);
    csv_write_figure(out, ms);
    csv_write_figure(out, ms_of(frame->cpu_ns));
    csv_write_figure(out, gpu_ms);
    csv_write_figure(out, present_ms);
    csv_write_figure(out, latency_ms(&profile->gpu, frame->index));
    csv_write_figure(out, frame_gpu_idle_ms(ms, gpu_ms));
    const struct hitch *hitch = hitches_find(&profile->hitches, frame->index);
    csv_write_count(out, if_wrapped(profile, STAGE_DRAW, sum.draws));
    fprintf(out, ",%" PRIu64 ",%" PRIu64 ",%d,%s", sum.upload_bytes, sum.readback_bytes, sum.light,
            hitch ? cause_name(hitch->cause) : "");
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        csv_write_figure(out, if_wrapped(profile, stage, sum.stage_ms[stage]));
    waiting_ms = MIN(sum.stage_ms[STAGE_APP], waiting_ms);
    csv_write_figure(out, sum.stage_ms[STAGE_APP] - waiting_ms);
    csv_write_figure(out, waiting_ms);
}

/* What came since the row before, which ended at `last_ns`. The last row has all later marks. */
static void write_events(FILE *out, const struct profile *profile, const struct frame *frame,
                         uint64_t last_ns, const mark_rows *marks, size_t *next_mark)
{
    csv_write_figure(out, ms_of(time_range_overlap_ns(&profile->outline.gaps.time, last_ns,
                                                      frame_start_ns(frame))));
    char bytes[CAPTURE_MAX_STRING_SIZE];
    struct text names = TEXT_IN(bytes);
    bool is_last =
        frame == &profile->frames.all.items[profile->frames.first + profile->frames.count - 1];
    mark_rows_append_until(&names, marks, next_mark, is_last ? UINT64_MAX : frame->end_ns);
    csv_write_text(out, bytes);
}

static void write_display_times(FILE *out, const struct profile *profile, const struct frame *frame)
{
    struct shown_frame shown = shown_frame_of(&profile->model, frame, profile->display.refresh_ms);
    csv_write_figure(out, shown.since_present_ms);
    csv_write_figure(out, shown.since_last_ms);
    csv_write_figure(out, shown.since_start_ms);
    csv_write_count(out, shown.missed_refreshes);
}

static uint32_t *count_sleepers(const struct export_request *request, const struct profile *profile)
{
    bool *is_taken = CHECK_ALLOC(calloc(profile->cpu.threads.count + 1, sizeof *is_taken));
    for (size_t i = 0; i < profile->cpu.threads.count; i++)
        is_taken[i] = export_takes_thread(request, &profile->cpu.threads.items[i]);
    uint32_t *sleepers = frame_table_count_sleepers(&profile->frames, is_taken);
    free(is_taken);
    return sleepers;
}

void export_csv(const struct export_request *request)
{
    struct profile profile;
    capture_load(&profile, request->capture, &request->options);
    export_check_thread(request, &profile.cpu);
    char bytes[2 * CAPTURE_MAX_STRING_SIZE + 32];
    struct text process = TEXT_IN(bytes);
    csv_append_text(&process, run_info_program(&profile.run));
    text_append(&process, ",%" PRIu32, profile.run.process.pid);

    FILE *out = output_open(request->output);
    write_heading(out);
    uint32_t *sleepers = count_sleepers(request, &profile);
    struct progress progress;
    progress_init(&progress, "writing", request->output ? profile.frames.count : 0);
    mark_rows marks = mark_rows_of(&profile);
    uint64_t last_ns = profile.options.from_ns;
    for (size_t i = 0, next_mark = 0; i < profile.frames.count; i++) {
        const struct frame *frame = &profile.frames.all.items[profile.frames.first + i];
        if (!request->filter.stalls || frame->duration_ns >= profile.run.process.stall_ns) {
            fputs(bytes, out);
            write_frame(out, request, &profile, sleepers[profile.frames.first + i],
                        profile.frames.first + i);
            write_events(out, &profile, frame, last_ns, &marks, &next_mark);
            write_display_times(out, &profile, frame);
            fputc('\n', out);
            last_ns = frame->end_ns;
        }
        progress_update(&progress, i);
    }
    progress_finish(&progress);
    ARRAY_FINISH(&marks);
    free(sleepers);
    output_close(request->output, out);
    export_tell_warnings(&profile);
    if (profile.frames.count == 0)
        tell("there are no frames, so there are no rows");
    profile_finish(&profile);
}

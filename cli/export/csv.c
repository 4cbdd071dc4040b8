/* A row for each frame. A column that PresentMon also has bears its name. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/captures/capture_load.h"
#include "cli/export/export.h"
#include "cli/tables/frame_rows.h"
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
    fputs(",MsAppRunning,MsAppWaiting\n", out);
}

/* A spreadsheet would run a cell that begins like a formula, even in quotes. */
static void append_cell(struct text *cell, const char *string)
{
    char safe[CAPTURE_MAX_STRING_SIZE];
    snprintf(safe, sizeof safe, "%s", string);
    text_make_printable(safe);
    char first = safe[strspn(safe, " ")];
    const char *quote = strpbrk(safe, ",;\"") ? "\"" : "";
    text_append(cell, "%s%s", quote, first && strchr("=+-@", first) ? "'" : "");
    for (const char *next = safe; *next; next++)
        text_append(cell, *next == '"' ? "%c\"" : "%c", *next);
    text_append(cell, "%s", quote);
}

static void write_ms(FILE *out, double ms)
{
    if (isnan(ms))
        fputs(",NA", out);
    else if (ms == 0)
        fputs(",0", out);
    else
        fprintf(out, ",%.4f", ms);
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
    write_ms(out, ms);
    write_ms(out, ms_of(frame->cpu_ns));
    write_ms(out, gpu_ms);
    write_ms(out, present_ms);
    write_ms(out, latency_ms(&profile->gpu, frame->index));
    write_ms(out, frame_gpu_idle_ms(ms, gpu_ms));
    const struct hitch *hitch = hitches_find(&profile->hitches, frame->index);
    fprintf(out, ",%" PRIu32 ",%" PRIu64 ",%" PRIu64 ",%d,%s", sum.draws, sum.upload_bytes,
            sum.readback_bytes, sum.light, hitch ? cause_name(hitch->cause) : "");
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        write_ms(out, sum.stage_ms[stage]);
    waiting_ms = MIN(sum.stage_ms[STAGE_APP], waiting_ms);
    write_ms(out, sum.stage_ms[STAGE_APP] - waiting_ms);
    write_ms(out, waiting_ms);
    fputc('\n', out);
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
    append_cell(&process, run_info_program(&profile.run));
    text_append(&process, ",%" PRIu32, profile.run.process.pid);

    FILE *out = output_open(request->output);
    write_heading(out);
    uint32_t *sleepers = count_sleepers(request, &profile);
    struct progress progress;
    progress_init(&progress, "writing", request->output ? profile.frames.count : 0);
    for (size_t i = 0; i < profile.frames.count; i++) {
        const struct frame *frame = &profile.frames.all.items[profile.frames.first + i];
        if (!request->filter.stalls || frame->duration_ns >= profile.run.process.stall_ns) {
            fputs(bytes, out);
            write_frame(out, request, &profile, sleepers[profile.frames.first + i],
                        profile.frames.first + i);
        }
        progress_update(&progress, i);
    }
    progress_finish(&progress);
    free(sleepers);
    output_close(request->output, out);
    export_tell_warnings(&profile);
    if (profile.frames.count == 0)
        tell("there are no frames, so there are no rows");
    profile_finish(&profile);
}

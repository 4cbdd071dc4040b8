#include "analysis/outline/shown_work.h"

#include <string.h>

#include "common/util/checked_alloc.h"
#include "common/util/macros.h"

/* Far beyond any frame's, and small enough for sums. */
#define LARGEST_AMOUNT (UINT64_C(1) << 48)

enum {
    LONGEST_MEAN = 4,
    CATCH_UP_FRAMES = 6, /* within which the presenting thread is taken to draw level */
};

static void add_amount(uint64_t *sum, uint64_t amount)
{
    *sum = MIN(*sum + MIN(amount, LARGEST_AMOUNT), LARGEST_AMOUNT);
}

void shown_work_add_thread(struct shown_work *work, const struct thread_frame_record *part)
{
    if (work->has_record)
        return;
    uint64_t draws = draws_of(part->stages[STAGE_DRAW].count, part->stages[STAGE_DRAW].bytes);
    add_amount(&work->open[AMOUNT_DRAWS], draws);
    add_amount(&work->open[AMOUNT_UPLOAD_BYTES], part->stages[STAGE_UPLOAD].bytes);
    add_amount(&work->open[AMOUNT_READBACK_BYTES], part->stages[STAGE_READBACK].bytes);
    if (draws > work->most_draws) {
        work->most_draws = draws;
        work->drawing_thread = part->thread;
    }
}

void shown_work_add_record(struct shown_work *work, const struct frame_work_record *record)
{
    work->open[AMOUNT_DRAWS] = MIN(record->draws, LARGEST_AMOUNT);
    work->open[AMOUNT_UPLOAD_BYTES] = MIN(record->upload_bytes, LARGEST_AMOUNT);
    work->open[AMOUNT_READBACK_BYTES] = MIN(record->readback_bytes, LARGEST_AMOUNT);
    work->has_record = true;
}

static void set_work(struct outline_frame *frame, const uint64_t amounts[AMOUNT_COUNT])
{
    frame->draws = (uint32_t)MIN(amounts[AMOUNT_DRAWS], UINT32_MAX);
    frame->upload_bytes = amounts[AMOUNT_UPLOAD_BYTES];
    frame->readback_bytes = amounts[AMOUNT_READBACK_BYTES];
}

void shown_work_end_frame(struct shown_work *work, outline_frames *frames, uint32_t presenter)
{
    struct outline_frame *frame = &frames->items[frames->count - 1];
    set_work(frame, work->open);
    if (work->most_draws)
        work->is_drawn_elsewhere = work->drawing_thread != presenter;
    frame->work_is_estimated = work->uses_vulkan && work->is_drawn_elsewhere && !work->has_record;

    if (frame->work_is_estimated && work->recorded.count == 0)
        work->first_estimated = frames->count - 1;
    if (frame->work_is_estimated || work->recorded.count > 0) {
        struct recorded_work *recorded =
            CHECK_ALLOC(ARRAY_AT(&work->recorded, work->recorded.count));
        memcpy(recorded->amounts, work->open, sizeof work->open);
    }
    shown_work_restart(work);
}

void shown_work_restart(struct shown_work *work)
{
    memset(work->open, 0, sizeof work->open);
    work->most_draws = 0;
    work->has_record = false;
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/*
 * The usual amount of a frame around this one, or 0 if the recording keeps step with the frames.
 * Where it does not, some frame has hardly any, and the means of a few frames still agree.
 */
static uint64_t usual_if_uneven(const struct shown_work *work, size_t index, enum amount_kind kind)
{
    const struct recorded_work *recorded = work->recorded.items;
    size_t first = (size_t)subtract_or_zero(index, SHOWN_WORK_REACH);
    size_t end = MIN(index + SHOWN_WORK_REACH + 1, work->recorded.count);
    uint64_t least = UINT64_MAX, total = 0;
    for (size_t i = first; i < end; i++) {
        least = MIN(least, recorded[i].amounts[kind]);
        total += recorded[i].amounts[kind];
    }
    if (2 * least * (end - first) >= total)
        return 0;

    uint64_t means[(LONGEST_MEAN - 1) * (2 * SHOWN_WORK_REACH + 1)];
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        uint64_t sum = recorded[i].amounts[kind];
        for (size_t length = 2; length <= LONGEST_MEAN && i + length <= end; length++) {
            sum += recorded[i + length - 1].amounts[kind];
            means[count++] = (sum + length / 2) / length;
        }
    }
    array_sort(means, count, sizeof *means, compare_numbers);
    uint64_t usual = count ? means[count / 2] : 0;
    return 2 * least < usual ? usual : 0;
}

/* A frame shows the usual amount, and what the frames after it do not make up for. */
static uint64_t estimate(const struct shown_work *work, size_t index, enum amount_kind kind,
                         uint64_t available, uint64_t usual)
{
    if (usual == 0 || available <= usual)
        return available;
    uint64_t ahead = available - usual, least_ahead = ahead;
    size_t end = MIN(index + CATCH_UP_FRAMES + 1, work->recorded.count);
    for (size_t i = index + 1; i < end; i++) {
        ahead = subtract_or_zero(ahead + work->recorded.items[i].amounts[kind], usual);
        least_ahead = MIN(least_ahead, ahead);
    }
    /* At the end of a run, what is ahead was never shown. */
    if (end <= index + CATCH_UP_FRAMES && least_ahead <= SHOWN_WORK_MOST_AHEAD * usual)
        least_ahead = 0;
    return MAX(usual + least_ahead, subtract_or_zero(available, SHOWN_WORK_MOST_AHEAD * usual));
}

void shown_work_estimate(struct shown_work *work, outline_frames *frames, size_t first)
{
    for (size_t i = (size_t)subtract_or_zero(first, work->first_estimated);
         i < work->recorded.count; i++) {
        struct outline_frame *frame = &frames->items[work->first_estimated + i];
        struct recorded_work *recorded = &work->recorded.items[i];
        if (!frame->work_is_estimated)
            continue;
        uint64_t shown[AMOUNT_COUNT], usual_draws = usual_if_uneven(work, i, AMOUNT_DRAWS);
        for (int kind = 0; kind < AMOUNT_COUNT; kind++) {
            uint64_t available = recorded->amounts[kind] + (i ? recorded[-1].ahead[kind] : 0);
            uint64_t usual =
                usual_draws && kind != AMOUNT_DRAWS ? usual_if_uneven(work, i, kind) : usual_draws;
            shown[kind] = estimate(work, i, kind, available, usual);
            recorded->ahead[kind] = available - shown[kind];
        }
        set_work(frame, shown);
    }
}

void shown_work_finish(struct shown_work *work)
{
    ARRAY_FINISH(&work->recorded);
}

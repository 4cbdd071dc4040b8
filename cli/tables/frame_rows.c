#include "cli/tables/frame_rows.h"

#include "cli/tables/stage_rows.h"
#include "common/util/checked_alloc.h"

cost_rows frame_thread_stages(const struct frame_comparison *comparison,
                              const struct thread_average *thread)
{
    struct thread_average usual = frame_average_thread(&comparison->usual, thread->thread);
    cost_rows rows = {0};
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        struct cost_row row = {stage_name(stage), stage, .ms = thread->stage_ms[stage],
                               .sampled = stage_is_sampled(stage, thread->light),
                               .usual_ms = frame_usual(comparison, usual.stage_ms[stage])};
        if (row.ms > 0)
            CHECK_ALLOC(ARRAY_PUSH(&rows, row));
    }
    return rows;
}

cost_rows frame_rule_stages(const struct frame_comparison *comparison)
{
    cost_rows rows = {0};
    ARRAY_FOR_EACH (stage, &comparison->samples.rule_stages) {
        struct cost_row row = {stage->name, STAGE_APP, .ms = stage->ms, .sampled = true,
                               .usual_ms = frame_usual(comparison, stage->usual_ms)};
        if (row.name)
            CHECK_ALLOC(ARRAY_PUSH(&rows, row));
    }
    return rows;
}

cost_rows frame_long_zones(const struct profile *profile, const struct frame_comparison *comparison)
{
    cost_rows rows = {0};
    for (size_t i = 0; i < profile->zones.long_zones.count; i++) {
        const struct long_zone *zone = &profile->zones.long_zones.items[i];
        if (zone->frame == comparison->frame.index)
            CHECK_ALLOC(
                ARRAY_PUSH(&rows, (struct cost_row){.index = i, .ms = ms_of(zone->duration_ns)}));
    }
    return rows;
}

double frame_thread_waiting_ms(const struct profile *profile, const struct frame *frame,
                               uint32_t thread)
{
    for (size_t i = frame->first_thread; i < frame->first_thread + frame->thread_count; i++) {
        if (profile->frames.threads.items[i].thread == thread)
            return frame_app_waiting_ms(profile, frame, &profile->frames.threads.items[i]);
    }
    return ms_of(frame->duration_ns);
}

const struct frame *longest_frame(const struct frame *frames, size_t count)
{
    const struct frame *longest = frames;
    for (size_t i = 1; i < count; i++) {
        if (frames[i].duration_ns > longest->duration_ns)
            longest = &frames[i];
    }
    return longest;
}

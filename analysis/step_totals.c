#include "analysis/step_totals.h"

static void add_span(struct step_sums *sums, struct time_span span, unsigned scopes)
{
    step_sums_spread(sums, SUM_TIME, 0, span, span.end_ns - span.start_ns, scopes);
}

static void add_slices(struct step_sums *sums, const struct model *model)
{
    struct time_span slice = {0};
    ARRAY_FOR_EACH (end_ns, &model->outline->slice_ends_ns) {
        slice = (struct time_span){slice.end_ns, *end_ns};
        if (!time_range_has(&model->scopes->steady_slices, slice.start_ns))
            continue;
        double frames = frames_within(&TIME_RANGE(slice.start_ns, slice.end_ns), model->outline,
                                      frame_table_count_before(model->frames, slice.start_ns),
                                      frame_table_count_before(model->frames, slice.end_ns) + 1);
        STEP_SUMS_ADD(sums, SUM_SLICES, 0, steps_cell_of_slice(&sums->steps, slice, CELL_STEADY),
                      slice.end_ns - slice.start_ns, whole_number_of(1e6 * frames));
    }
}

static void add_frames(struct step_sums *sums, const struct model *model)
{
    const struct frame_table *frames = model->frames;
    for (size_t i = frames->first; i < frames->first + frames->count; i++) {
        const struct frame *frame = &frames->all.items[i];
        const struct outline_frame *outlined = &model->outline->frames.items[i];
        uint64_t gpu_ns = gpu_frame_busy_ns(model->gpu, frame->index);
        bool has_cpu = frame->cpu_ns != NOT_MEASURED, has_gpu = gpu_ns != NOT_MEASURED;
        unsigned scopes =
            cell_scopes(true, frame_kind_is_steady(outlined->kind), outlined->kind == FRAME_NORMAL);
        STEP_SUMS_ADD(sums, SUM_FRAMES, 0, steps_cell_of_frame(&sums->steps, frame->end_ns, scopes),
                      1, frame->duration_ns, has_cpu, has_cpu ? frame->cpu_ns : 0, has_gpu,
                      has_gpu ? gpu_ns : 0, outlined->draws);
    }
}

void step_totals_add(struct step_sums *sums, const struct model *model,
                     const struct hitches *hitches)
{
    ARRAY_FOR_EACH (part, &model->scopes->ranges[SCOPE_ALL].parts)
        add_span(sums, (struct time_span){part->start_ns, part->end_ns}, CELL_ALL);
    ARRAY_FOR_EACH (part, &model->scopes->ranges[SCOPE_STEADY].parts)
        add_span(sums, (struct time_span){part->start_ns, part->end_ns}, CELL_STEADY);
    add_slices(sums, model);
    add_frames(sums, model);
    ARRAY_FOR_EACH (hitch, &hitches->all) {
        if (!hitch->is_unfinished)
            STEP_SUMS_ADD(sums, SUM_HITCH, hitch->cause,
                          steps_cell_of_frame(&sums->steps, hitch->end_ns, CELL_ALL), 1,
                          whole_number_of(1000 * hitch->excess_ms));
    }
}

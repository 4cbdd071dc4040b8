#include "cli/export/trace/counter_tracks.h"

#include "cli/tables/counter_rows.h"
#include "cli/tables/second_rows.h"
#include "cli/ui/format.h"
#include "cli/ui/progress.h"

static void add(struct trace_writer *writer, const char *name, uint64_t time_ns, double value)
{
    trace_writer_counter(writer, (struct trace_counter){name, "", time_ns, value});
}

static void add_frame(struct trace_writer *writer, const struct profile *profile, size_t index)
{
    const struct frame *frame = &profile->frames.all.items[index];
    uint64_t start_ns = MAX(frame_start_ns(frame), profile->options.from_ns);
    double draws = profile->outline.frames.items[index].draws;
    add(writer, "frame ms", start_ns, ms_of(frame->duration_ns));
    add(writer, "cpu ms", start_ns, ms_of(frame->cpu_ns));
    add(writer, "gpu ms", start_ns, ms_of(gpu_frame_busy_ns(&profile->gpu, frame->index)));
    add(writer, "draws", start_ns, if_wrapped(profile, STAGE_DRAW, draws));
}

static void add_gpu_counter(struct trace_writer *writer, const struct counter_row *row,
                            uint64_t time_ns)
{
    const struct counter_record *counter = &row->counter;
    if (counter->is_level)
        trace_writer_counter(
            writer, (struct trace_counter){counter->name, counter->unit, time_ns, row->value});
    else
        add(writer, format_text("%s/s", counter->name).text, time_ns, row->per_second);
}

/* Returns whether a counter is an estimate. */
static bool add_window(struct trace_writer *writer, const struct profile *profile, size_t index)
{
    struct period window = period_of_window(profile, index);
    add(writer, "bytes uploaded/s", window.start_ns,
        period_per_second(&window, window.stages[STAGE_UPLOAD].bytes));
    add(writer, "bytes read back/s", window.start_ns,
        period_per_second(&window, window.stages[STAGE_READBACK].bytes));
    bool has_estimates = false;
    for (int source = 0; source < SOURCE_SENSORS; source++) {
        struct counter_sums sums = period_counters(&window, source);
        struct counter_rows rows = counter_rows_of(&window, source, &sums);
        for (size_t i = 0; i < rows.count; i++) {
            add_gpu_counter(writer, &rows.items[i], window.start_ns);
            has_estimates |= counter_row_is_estimate(&rows.items[i]);
        }
        counter_sums_finish(&sums);
    }
    struct sensor_rows sensors = sensor_rows_of(&window);
    for (const struct sensor_row *row = sensors.items; row < sensors.items + sensors.count; row++)
        trace_writer_counter(writer,
                             (struct trace_counter){row->sensor.name, row->sensor.unit,
                                                    window.start_ns, spread_mean(&row->readings)});
    return has_estimates;
}

bool counter_tracks_write(struct trace_writer *writer, const struct profile *profile,
                          bool shows_progress)
{
    const struct frame_table *frames = &profile->frames;
    struct progress progress;
    progress_init(&progress, "writing", shows_progress ? frames->count : 0);
    for (size_t i = 0; i < frames->count; i++) {
        add_frame(writer, profile, frames->first + i);
        progress_update(&progress, i);
    }
    progress_finish(&progress);

    bool has_estimates = false;
    second_rows rows = second_rows_of(profile, profile->cpu.windows.count);
    ARRAY_FOR_EACH (row, &rows) {
        add(writer, "frames/s", row->start_ns, row->fps);
        if (!row->gap)
            has_estimates |= add_window(writer, profile, row->window);
    }
    ARRAY_FINISH(&rows);
    return has_estimates;
}

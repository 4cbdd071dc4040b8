/* A row of CSV for each second of the run, recorded or not. */
#include "cli/captures/capture_load.h"
#include "cli/export/csv_cells.h"
#include "cli/export/export.h"
#include "cli/tables/mark_rows.h"
#include "cli/tables/second_rows.h"
#include "cli/ui/messages.h"

static void write_row(FILE *out, const struct profile *profile, const struct second_row *row)
{
    fprintf(out, "%.6f", (double)row->start_ns / NS_PER_S);
    csv_write_figure(out, second_row_seconds(row));
    csv_write_text(out, second_row_state(row));
    csv_write_count(out, row->frames);
    csv_write_figure(out, row->fps);
    csv_write_figure(out, row->frame_ms);
    csv_write_figure(out, row->longest_ms);
    csv_write_figure(out, row->cpu_ms);
    csv_write_figure(out, row->gpu_ms);
    csv_write_count(out, row->hitches);
    csv_write_text(out, row->gap ? "NA"
                                 : bound_name(profile->verdicts.windows.items[row->window].bound));
}

void export_seconds(const struct export_request *request)
{
    if (request->filter.stalls || request->filter.thread)
        usage_error("export", "--stalls and --thread do not apply to the figures of each second");
    struct profile_options options = request->options;
    options.cuts_slices = false;
    struct profile profile;
    capture_load(&profile, request->capture, &options);

    FILE *out = output_open(request->output);
    fputs("StartInSeconds,Seconds,State,Frames,FPS,MsBetweenPresents,MsLongestFrame,MsCPUBusy,"
          "MsGPUBusy,Hitches,Bound,Marks\n",
          out);
    second_rows rows = second_rows_of(&profile, profile.cpu.windows.count);
    mark_rows marks = mark_rows_of(&profile);
    for (size_t i = 0, next_mark = 0; i < rows.count; i++) {
        char bytes[CAPTURE_MAX_STRING_SIZE];
        struct text names = TEXT_IN(bytes);
        mark_rows_append_until(&names, &marks, &next_mark,
                               i + 1 < rows.count ? rows.items[i].end_ns : UINT64_MAX);
        write_row(out, &profile, &rows.items[i]);
        csv_write_text(out, bytes);
        fputc('\n', out);
    }
    ARRAY_FINISH(&marks);
    ARRAY_FINISH(&rows);
    output_close(request->output, out);
    export_tell_warnings(&profile);
    profile_finish(&profile);
}

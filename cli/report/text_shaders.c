/* The text report's shaders: what they took to compile, what came of it, and their files. */
#include "cli/report/text.h"
#include "cli/tables/shader_rows.h"

enum {
    SHADERS_SHOWN = 5
};

static struct formatted if_any(bool has_any, struct formatted text)
{
    return has_any ? text : (struct formatted){""};
}

static void print_files(const struct shaders *shaders, const struct shader_row *row,
                        struct printer *printer)
{
    char bytes[1024];
    struct text files = TEXT_IN(bytes);
    shader_row_append_files(&files, shaders, row);
    print_sentence(printer, format_text("  %s: ", format_hash(row->hash).text).text, "%s",
                   files.length ? bytes : "made from a binary, so it has no file");
}

/* The table of draws shows these hashes too. */
static bool has_costly_draw(const struct gpu_detail *detail, const struct shader_row *row)
{
    for (size_t i = 0; i < MIN(detail->costly_draws.count, DRAWS_SHOWN); i++) {
        if (detail->pipelines.items[detail->costly_draws.items[i].pipeline].hash == row->hash)
            return true;
    }
    return false;
}

static void print_summary(const shader_rows *rows, struct printer *printer)
{
    size_t created = 0, spilling = 0;
    double compile_ms = NAN;
    ARRAY_FOR_EACH (row, rows) {
        created += row->created;
        spilling += row->figures.spills > 0;
        compile_ms = isnan(row->compile_ms) ? compile_ms : fmax(compile_ms, 0) + row->compile_ms;
    }
    print_heading(
        printer, "Shaders", "%s pipeline%s created%s%s", format_count((double)created).text,
        created == 1 ? "" : "s",
        if_any(!isnan(compile_ms), format_text(" in %s ms", format_figure(compile_ms).text)).text,
        if_any(spilling, format_text("; registers spill in %zu", spilling)).text);
}

void report_text_shaders(const struct profile *profile, struct printer *printer)
{
    const struct shaders *shaders = &profile->detail.shaders;
    bool has_statistics = shaders->statistics.count > 0;
    bool only_compiles = profile->frames.all.count == 0 && profile->gpu.span_count == 0;
    if (!has_statistics && !shaders->folder && !only_compiles && !printer->everything)
        return;
    shader_rows rows = shader_rows_of(profile);
    if (rows.count == 0)
        return;

    print_summary(&rows, printer);
    struct text_table table = table_with("lnrrrrr");
    TABLE_HEADING(&table, "shaders", "name", "compile ms", "cache",
                  has_statistics ? "registers" : "", has_statistics ? "spills" : "",
                  has_statistics ? "occupancy" : "");
    size_t shown = printer_rows(printer, rows.count, SHADERS_SHOWN);
    for (const struct shader_row *row = rows.items; row < rows.items + shown; row++)
        TABLE_ROW(&table, format_hash(row->hash).text, row->label,
                  format_figure(row->compile_ms).text, pipeline_cache_name(row->cache),
                  if_any(has_statistics, format_count(row->figures.registers)).text,
                  if_any(has_statistics, format_count(row->figures.spills)).text,
                  if_any(has_statistics, format_count(row->figures.occupancy)).text);
    table_print(&table, printer);
    print_left_out(printer, rows.count - shown, "pipelines");
    if (shaders->folder)
        print_sentence(printer, "  ", "Their code is in %s:", shaders->folder);
    for (size_t i = 0; shaders->folder && i < rows.count; i++) {
        if (i < shown || has_costly_draw(&profile->detail, &rows.items[i]))
            print_files(shaders, &rows.items[i], printer);
    }
    ARRAY_FINISH(&rows);
}

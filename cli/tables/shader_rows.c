#include "cli/tables/shader_rows.h"

#include <stdlib.h>

#include "common/util/checked_alloc.h"

static int compare_unknown_last(double first, double second)
{
    return COMPARE(fmax(second, -1), fmax(first, -1));
}

static int compare_rows(const void *a, const void *b)
{
    const struct shader_row *first = a, *second = b;
    return compare_unknown_last(first->gpu_ms, second->gpu_ms)
               ?: compare_unknown_last(fmax(first->figures.spills, 0), fmax(second->figures.spills, 0))
               ?: compare_unknown_last(first->compile_ms, second->compile_ms);
}

static void add_creation(struct shader_row *row, const struct pipeline_build *build)
{
    row->created++;
    if (build->cache == CACHE_UNKNOWN)
        return;
    row->compile_ms = fmax(row->compile_ms, 0) + pipeline_compile_ms(build);
    if (row->cache == CACHE_UNKNOWN || row->cache == CACHE_HIT)
        row->cache = build->cache;
}

shader_rows shader_rows_of(const struct profile *profile)
{
    const struct gpu_detail *detail = &profile->detail;
    bool *is_created = CHECK_ALLOC(calloc(detail->pipelines.count + 1, sizeof *is_created));
    ARRAY_FOR_EACH (event, &detail->events)
        is_created[event->pipeline] |=
            !event->first_use && options_include(&profile->options, event->time_ns);

    enum scope scope = period_of_steady_slices(profile).scope;
    shader_rows rows = {0};
    struct map rows_by_key = {0};
    for (size_t i = 1; i < detail->pipelines.count; i++) {
        const struct pipeline_cost *pipeline = &detail->pipelines.items[i];
        if (!pipeline->hash || (!is_created[i] && pipeline->sums[SCOPE_ALL].draws == 0))
            continue;
        struct shader_row fresh = {pipeline->hash, pipeline->label, .compile_ms = NAN,
                                   .gpu_ms = detail->has_draws ? 0 : NAN,
                                   .build = &pipeline->build};
        uint64_t key = pipeline_key(pipeline->hash, pipeline->label);
        struct shader_row *row = FIND_OR_ADD(&rows_by_key, key, &rows, fresh);
        row->gpu_ms += ms_of(pipeline->sums[scope].ns);
        if (row->build->statistic_count == 0 && pipeline->build.statistic_count)
            row->build = &pipeline->build;
        if (is_created[i])
            add_creation(row, &pipeline->build);
    }
    ARRAY_FOR_EACH (row, &rows)
        row->figures = shader_figures_of(&detail->shaders, row->build);
    ARRAY_SORT(&rows, compare_rows);
    map_finish(&rows_by_key);
    free(is_created);
    return rows;
}

const char *pipeline_cache_name(enum pipeline_cache cache)
{
    static const char *const names[PIPELINE_CACHE_COUNT] = {"-", "none", "miss", "hit"};
    return names[cache];
}

void shader_row_append_files(struct text *files, const struct shaders *shaders,
                             const struct shader_row *row)
{
    for (uint32_t i = 0; i < row->build->code_count; i++) {
        const struct shader_code *code = &shaders->codes.items[row->build->first_code + i];
        char name[SHADER_FILE_NAME_SIZE];
        shader_file_name(code->hash, code->language, name);
        text_append(files, "%s%s %s", i ? ", " : "", code->stage, name);
    }
}

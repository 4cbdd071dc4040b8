#include "analysis/model/shaders.h"

#include <strings.h>

#include "common/util/checked_alloc.h"

/* RADV; ANV; NVK; Turnip; v3dv; NVIDIA's own. */
static const char *const register_names[] = {
    "VGPRs", "Max live registers", "Number of GPRs", "Registers used", "Register Count", NULL};
static const char *const spill_names[] = {"Spilled VGPRs", "Spilled SGPRs", "Spill Count",
                                          "TMU Spills", NULL};
static const char *const occupancy_names[] = {"Subgroups per SIMD", "Max Waves Per Core",
                                              "Thread Count", NULL};

void shaders_add_build(struct shaders *shaders, const struct collector_context *context,
                       const struct pipeline_record *record, struct pipeline_build *build)
{
    build->cache = record->cache;
    build->compile_ns = record->compile_ns;
    build->first_code = (uint32_t)shaders->codes.count;
    build->code_count = record->shaders.count;
    for (uint32_t i = 0; i < record->shaders.count; i++) {
        struct shader_code code = record->shaders.items[i];
        code.stage = keep_string(context->strings, code.stage);
        CHECK_ALLOC(ARRAY_PUSH(&shaders->codes, code));
    }
}

void shaders_add_statistics(struct shaders *shaders, const struct collector_context *context,
                            const struct pipeline_statistics_record *record,
                            struct pipeline_build *build)
{
    const char *executable = "";
    build->first_statistic = (uint32_t)shaders->statistics.count;
    build->statistic_count = record->count;
    for (const struct pipeline_statistic *each = record->items;
         each < record->items + record->count; each++) {
        executable =
            each->executable[0] ? keep_string(context->strings, each->executable) : executable;
        struct pipeline_statistic kept = {executable, keep_string(context->strings, each->name),
                                          each->value};
        CHECK_ALLOC(ARRAY_PUSH(&shaders->statistics, kept));
    }
}

void shaders_finish(struct shaders *shaders)
{
    ARRAY_FINISH(&shaders->codes);
    ARRAY_FINISH(&shaders->statistics);
}

static bool is_among(const char *name, const char *const *names)
{
    while (*names && strcasecmp(name, *names) != 0)
        names++;
    return *names;
}

bool statistic_is_occupancy(const char *name)
{
    return is_among(name, occupancy_names);
}

struct shader_figures shader_figures_of(const struct shaders *shaders,
                                        const struct pipeline_build *build)
{
    struct shader_figures figures = {NAN, NAN, NAN};
    const char *executable = NULL;
    double spills = 0; /* of all kinds, in that executable */
    for (uint32_t i = 0; i < build->statistic_count; i++) {
        const struct pipeline_statistic *each =
            &shaders->statistics.items[build->first_statistic + i];
        spills = each->executable == executable ? spills : 0;
        executable = each->executable;
        if (is_among(each->name, register_names)) {
            figures.registers = fmax(figures.registers, each->value);
        } else if (is_among(each->name, spill_names)) {
            spills += each->value;
            figures.spills = fmax(figures.spills, spills);
        } else if (statistic_is_occupancy(each->name)) {
            figures.occupancy = fmin(figures.occupancy, each->value);
        }
    }
    return figures;
}

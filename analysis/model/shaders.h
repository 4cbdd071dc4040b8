/* How each pipeline was built: from which shaders, how fast, and into what. */
#pragma once

#include "analysis/model/context.h"
#include "analysis/model/units.h"
#include "common/capture/record.h"
#include "common/capture/records_gpu.h"

/* All zero knows nothing. The ranges are in the arrays of `shaders`. */
struct pipeline_build {
    enum pipeline_cache cache;
    uint64_t compile_ns; /* only if the cache is known */
    uint32_t first_code, code_count;
    uint32_t first_statistic, statistic_count;
};

struct shaders {
    const char *folder; /* of --shader-dir, or NULL */
    ARRAY(struct shader_code) codes;
    ARRAY(struct pipeline_statistic) statistics; /* each with its executable's name */
};

void shaders_add_build(struct shaders *shaders, const struct collector_context *context,
                       const struct pipeline_record *record, struct pipeline_build *build);
void shaders_add_statistics(struct shaders *shaders, const struct collector_context *context,
                            const struct pipeline_statistics_record *record,
                            struct pipeline_build *build);
void shaders_finish(struct shaders *shaders);

static inline double pipeline_compile_ms(const struct pipeline_build *build)
{
    return build->cache == CACHE_UNKNOWN ? NAN : ms_of(build->compile_ns);
}

/* What the drivers' own statistics come to, for the worst of a pipeline's stages. NAN is not told.
 */
struct shader_figures {
    double registers, spills, occupancy;
};

struct shader_figures shader_figures_of(const struct shaders *shaders,
                                        const struct pipeline_build *build);

/* Whether less of that statistic is worse. */
bool statistic_is_occupancy(const char *name);

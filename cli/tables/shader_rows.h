/* The pipelines that were created or drawn with in the range, by their shaders and their name. */
#pragma once

#include "cli/tables/period.h"

struct shader_row {
    uint64_t hash;
    const char *label;
    size_t created;                     /* in the range */
    double compile_ms;                  /* of those, or NAN */
    enum pipeline_cache cache;          /* a hit only if all were */
    double gpu_ms;                      /* as in the table of pipelines; NAN without --gpu draw */
    const struct pipeline_build *build; /* of one of them */
    struct shader_figures figures;
};

typedef ARRAY(struct shader_row) shader_rows;

/* By GPU time, then by spills, then by the time to compile. The caller finishes the array. */
shader_rows shader_rows_of(const struct profile *profile);

/* "hit", "miss", "none" or "-". */
const char *pipeline_cache_name(enum pipeline_cache cache);

/* As "vertex 12ab.spv, fragment 34cd.spv". */
void shader_row_append_files(struct text *files, const struct shaders *shaders,
                             const struct shader_row *row);

/* All that `report --function` shows, for text and JSON alike. */
#pragma once

#include "analysis/profile.h"
#include "cli/report/source_files.h"
#include "common/symbols/function_name.h"

struct function_view {
    const struct profile *profile;
    struct function_choice choice;
    struct function_detail detail;
    struct source_files sources;
    char name[FUNCTION_NAME_SIZE]; /* in full, unless several functions are merged */
};

/* False, after a message, if no sampled function has the name. `source_dir` may be NULL. */
bool function_view_init(struct function_view *view, const struct profile *profile, const char *name,
                        const char *source_dir);
void function_view_finish(struct function_view *view);

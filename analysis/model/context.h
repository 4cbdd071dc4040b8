/* What each collector of the model is given beside a record. */
#pragma once

#include "analysis/model/options.h"
#include "analysis/model/resource_budget.h"
#include "analysis/model/step_sums.h"
#include "common/util/string_set.h"

struct collector_context {
    const struct profile_options *options;
    struct resource_budget *budget;
    struct string_set *strings; /* for keep_string */
    const struct outline *outline;
    const struct scopes *scopes;
    struct step_sums *steps;               /* NULL unless the options keep ranges */
    bool includes_slice;                   /* the slice in progress is in the options' range */
    bool is_steady_slice, is_steady_frame; /* of those in progress */
    bool is_ordinary_slice, is_ordinary_frame;
};

/* A copy that lives as long as the set, as valid UTF-8. Equal texts give the same pointer. */
const char *keep_string(struct string_set *strings, const char *text);

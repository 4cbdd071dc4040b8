/* An end of the range that a user asks for, which may depend on what the capture holds. */
#pragma once

#include "analysis/outline/outline.h"
#include "common/util/text.h"

enum moment_kind {
    MOMENT_NONE,
    MOMENT_AFTER_START,
    MOMENT_BEFORE_END,
    MOMENT_MARK,
};

struct moment {
    enum moment_kind kind;
    uint64_t ns;
    const char *text; /* as it was typed; of a mark, what follows "mark:" */
};

/* Takes "83.5", "1:23", "1:02:03", each also after "-", and "mark:TEXT". It keeps the pointer. */
bool moment_parse(struct moment *moment, const char *text);

/* Sets the ends of `span` that are given. On failure it says why, in terms of --from and --to. */
bool moments_resolve(struct moment from, struct moment to, const struct outline *outline,
                     struct time_span *span, struct text *problem);

/* A verdict in words: its names, its evidence, and where to start. */
#pragma once

#include "analysis/diagnosis/bottleneck.h"
#include "analysis/diagnosis/hotspot.h"
#include "analysis/wording/gpu_text.h"
#include "common/util/text.h"

/* "gpu", "cpu-app" and so on. */
const char *bound_name(enum bound bound);

/* "GPU-bound" and so on. */
const char *bound_title(enum bound bound);

/* These append whole sentences, or nothing. */
void verdict_text_evidence(struct text *text, const struct bottleneck *bottleneck);
void verdict_text_shares(struct text *text, enum bound longest, const double shares[BOUND_COUNT]);
void verdict_text_advise_on_pass(struct text *text, struct hotspot pass,
                                 const struct pass_limit *limit, bool has_draw_times);
void verdict_text_advise_on_command(struct text *text, struct hotspot command);
void verdict_text_advise_on_unwrapped(struct text *text, double ms);
void verdict_text_advise_on_function(struct text *text, struct hotspot function);

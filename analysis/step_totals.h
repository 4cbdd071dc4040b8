/* The step sums that follow from what a model keeps anyway. */
#pragma once

#include "analysis/hitches.h"
#include "analysis/model/step_sums.h"

/* Call it once, when the whole capture has been read. */
void step_totals_add(struct step_sums *sums, const struct model *model,
                     const struct hitches *hitches);

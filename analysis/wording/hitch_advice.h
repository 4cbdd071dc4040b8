/* What would help against a hitch. */
#pragma once

#include "analysis/diagnosis/hitch_cause.h"

/* A sentence that fits what is known, or "". It is a literal. */
const char *hitch_advice(const struct hitch_cause *found);

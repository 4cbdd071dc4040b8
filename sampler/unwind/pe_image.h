/* Loaded Windows programs and libraries, as under Wine. `base` is where the header lies. */
#pragma once

#include "sampler/unwind/unwind_rule.h"

/* 0 unless it is such an image. */
size_t pe_image_size(uintptr_t base);

/* From the image's table of functions. Only x86-64 images have one; in others nothing is found. */
struct unwind_rule pe_image_rule(uintptr_t base, uintptr_t offset);

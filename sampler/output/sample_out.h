/* The files of the SAMPLE_OUT setting: PREFIX.folded and PREFIX.txt. */
#pragma once

#include "common/stacks/call_tree.h"
#include "sampler/interface.h"

/* Replaces each file at once, so that a reader or a crash never sees half of one. */
void sample_out_write(const struct call_tree *tree, const struct sampler_host *host);

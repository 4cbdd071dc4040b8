/* The files of the SAMPLE_OUT setting: PREFIX.folded and PREFIX.txt. */
#pragma once

#include "common/os/file.h"
#include "common/stacks/call_tree.h"
#include "sampler/interface.h"

/* All zero before the first write. */
struct sample_out {
    char prefix[PATH_MAX + 32];
    struct os_file_status folded, functions; /* as this process left them */
};

/*
 * Replaces each file at once, so that a reader or a crash never sees half of one. Where that would
 * destroy anything but an earlier run's output, the prefix gets the pid.
 */
void sample_out_write(struct sample_out *out, const struct call_tree *tree,
                      const struct sampler_host *host);

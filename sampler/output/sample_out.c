#include "sampler/output/sample_out.h"

#include <errno.h>
#include <string.h>

#include "common/os/file.h"
#include "common/stacks/tree_text.h"

static bool write_folded(FILE *out, const void *tree)
{
    return tree_text_write_folded(out, tree, &(struct tree_filter){0});
}

static bool write_functions(FILE *out, const void *tree)
{
    return tree_text_write_functions(out, tree, &(struct tree_filter){0});
}

static void write_file(const struct call_tree *tree, const struct sampler_host *host,
                       const char *suffix, os_file_filler *fill)
{
    char path[PATH_MAX + 16];
    snprintf(path, sizeof path, "%s%s", host->settings->sample_out, suffix);
    if (!os_file_replace(path, fill, tree))
        host->log_problem("cannot write %s: %s", path, strerror(errno));
}

void sample_out_write(const struct call_tree *tree, const struct sampler_host *host)
{
    write_file(tree, host, ".folded", write_folded);
    write_file(tree, host, ".txt", write_functions);
    if (tree->overflowed)
        host->log_note("there were too many different stacks for %s.folded, where some end early",
                       host->settings->sample_out);
}

#include "sampler/output/sample_out.h"

#include <errno.h>
#include <string.h>

#include "common/os/process.h"
#include "common/stacks/tree_text.h"

static bool write_folded(FILE *out, const void *tree)
{
    return tree_text_write_folded(out, tree, &(struct tree_filter){0});
}

static bool write_functions(FILE *out, const void *tree)
{
    return tree_text_write_functions(out, tree, &(struct tree_filter){0});
}

struct paths {
    char folded[PATH_MAX + 48], functions[PATH_MAX + 48];
};

static struct paths paths_of(const struct sample_out *out)
{
    struct paths paths;
    snprintf(paths.folded, sizeof paths.folded, "%s.folded", out->prefix);
    snprintf(paths.functions, sizeof paths.functions, "%s.txt", out->prefix);
    return paths;
}

static bool may_replace(const struct sample_out *out, const struct sampler_host *host)
{
    struct paths paths = paths_of(out);
    struct os_file_status status = os_file_status_of(paths.functions);
    if (status.kind == OS_FILE_MISSING)
        return out->has_written || os_file_kind_of(paths.folded) == OS_FILE_MISSING;
    if (os_is_same_file(status, out->written) && status.modified_ns == out->written.modified_ns)
        return true;
    return status.modified_ns < (int64_t)host->run_start_unix_ns &&
           os_file_begins_with(paths.functions, TREE_TEXT_FUNCTIONS_HEADING);
}

static void choose_prefix(struct sample_out *out, const struct sampler_host *host)
{
    const char *wanted = host->settings->sample_out;
    if (!out->prefix[0])
        snprintf(out->prefix, sizeof out->prefix, "%s", wanted);
    if (may_replace(out, host))
        return;
    *out = (struct sample_out){0};
    snprintf(out->prefix, sizeof out->prefix, "%s-%u", wanted, os_process_id());
    for (unsigned try = 2; !may_replace(out, host); try++)
        snprintf(out->prefix, sizeof out->prefix, "%s-%u-%u", wanted, os_process_id(), try);
    host->log_problem("%s.txt or .folded is another's, and stays; the samples go to %s.txt and "
                      ".folded",
                      wanted, out->prefix);
}

static void write_file(const char *path, os_file_filler *fill, const struct call_tree *tree,
                       const struct sampler_host *host)
{
    if (!os_file_replace(path, fill, tree))
        host->log_problem("cannot write %s: %s", path, strerror(errno));
}

void sample_out_write(struct sample_out *out, const struct call_tree *tree,
                      const struct sampler_host *host)
{
    choose_prefix(out, host);
    struct paths paths = paths_of(out);
    write_file(paths.folded, write_folded, tree, host);
    write_file(paths.functions, write_functions, tree, host);
    out->has_written = true;
    out->written = os_file_status_of(paths.functions);
    if (tree->overflowed)
        host->log_note("there were too many different stacks for %s, where some end early",
                       paths.folded);
}

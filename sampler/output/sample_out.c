#include "sampler/output/sample_out.h"

#include <errno.h>
#include <string.h>

#include "common/capture/signature.h"
#include "common/os/clock.h"
#include "common/os/process.h"
#include "common/stacks/tree_text.h"

#define MAX_APART_NS (30 * (int64_t)NS_PER_S)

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

/* One that has gone, or that could not be written, is free. */
static bool is_still_ours(const char *path, struct os_file_status written)
{
    struct os_file_status now = os_name_status_of(path);
    return now.kind == OS_FILE_MISSING ||
           (os_is_same_file(now, written) && now.modified_ns == written.modified_ns &&
            now.size == written.size);
}

/* A file of folded stacks has no mark of its own, but ours is written just before its table. */
static bool are_an_earlier_runs(const struct paths *paths, const struct sampler_host *host)
{
    struct os_file_status functions = os_name_status_of(paths->functions);
    struct os_file_status folded = os_name_status_of(paths->folded);
    int64_t apart_ns = functions.modified_ns - folded.modified_ns;
    bool is_pair = folded.kind == OS_FILE_REGULAR && apart_ns >= 0 && apart_ns < MAX_APART_NS &&
                   !signature_protection(paths->folded);
    return functions.kind == OS_FILE_REGULAR && (is_pair || folded.kind == OS_FILE_MISSING) &&
           functions.modified_ns < (int64_t)host->run_start_unix_ns &&
           os_file_begins_with(paths->functions, TREE_TEXT_FUNCTIONS_HEADING);
}

/* Under a lock, or a second process could remove what the first has claimed meanwhile. */
static bool remove_earlier_table(const struct paths *paths, const struct sampler_host *host)
{
    char lock[sizeof paths->functions + 8];
    snprintf(lock, sizeof lock, "%s.lock", paths->functions);
    if (!are_an_earlier_runs(paths, host) || !os_claim_name(lock))
        return false;
    bool is_removed = are_an_earlier_runs(paths, host) && os_remove(paths->functions);
    os_remove(lock);
    return is_removed;
}

/* False if the names are another's. Of processes that end together, one gets PREFIX.txt. */
static bool claim(struct sample_out *out, const struct sampler_host *host)
{
    struct paths paths = paths_of(out);
    if (!remove_earlier_table(&paths, host) &&
        os_name_status_of(paths.folded).kind != OS_FILE_MISSING)
        return false;
    /* Any other failure is told when the writing fails too. */
    if (!os_claim_name(paths.functions) && errno == EEXIST)
        return false;
    out->folded = os_name_status_of(paths.folded);
    out->functions = os_name_status_of(paths.functions);
    return true;
}

static void choose_prefix(struct sample_out *out, const struct sampler_host *host)
{
    const char *wanted = host->settings->sample_out;
    if (out->prefix[0]) {
        struct paths paths = paths_of(out);
        if (is_still_ours(paths.folded, out->folded) &&
            is_still_ours(paths.functions, out->functions))
            return;
    } else {
        snprintf(out->prefix, sizeof out->prefix, "%s", wanted);
        if (claim(out, host))
            return;
    }
    snprintf(out->prefix, sizeof out->prefix, "%s-%u", wanted, os_process_id());
    for (unsigned try = 2; !claim(out, host); try++)
        snprintf(out->prefix, sizeof out->prefix, "%s-%u-%u", wanted, os_process_id(), try);
    host->log_problem("%s.txt or .folded is another's, and stays; the samples go to %s.txt and "
                      ".folded",
                      wanted, out->prefix);
}

static bool write_file(const char *path, os_file_filler *fill, const struct call_tree *tree,
                       const struct sampler_host *host)
{
    if (os_file_replace(path, fill, tree))
        return true;
    host->log_problem("cannot write %s: %s", path, strerror(errno));
    return false;
}

void sample_out_write(struct sample_out *out, const struct call_tree *tree,
                      const struct sampler_host *host)
{
    choose_prefix(out, host);
    struct paths paths = paths_of(out);
    if (write_file(paths.folded, write_folded, tree, host))
        out->folded = os_name_status_of(paths.folded);
    if (write_file(paths.functions, write_functions, tree, host))
        out->functions = os_name_status_of(paths.functions);
    else if (out->functions.kind == OS_FILE_REGULAR && out->functions.size == 0)
        os_remove(paths.functions); /* the next run would take the empty claim for another's */
    if (tree->overflowed)
        host->log_note("there were too many different stacks for %s, where some end early",
                       paths.folded);
}

#include "sampler/output/sample_out.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/stacks/tree_text.h"

static bool save(const char *path, const char *bytes, size_t size)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return false;
    for (ssize_t written; size && (written = write(fd, bytes, size)) > 0; bytes += written)
        size -= (size_t)written;
    return close(fd) == 0 && size == 0;
}

/* Through memory: a child forked meanwhile would, at its exit, write a file's buffer again. */
static void write_file(const struct call_tree *tree, const struct sampler_host *host,
                       const char *suffix, tree_writer *write_tree)
{
    char path[PATH_MAX + 16], unfinished[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s%s", host->settings->sample_out, suffix);
    snprintf(unfinished, sizeof unfinished, "%s.%d", path, getpid());

    char *bytes = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&bytes, &size);
    bool complete = memory && write_tree(memory, tree, &(struct tree_filter){0});
    complete = memory && fclose(memory) == 0 && complete;
    if (!complete || !save(unfinished, bytes, size) || rename(unfinished, path) != 0) {
        host->log_problem("cannot write %s: %s", path, strerror(errno));
        unlink(unfinished);
    }
    free(bytes);
}

void sample_out_write(const struct call_tree *tree, const struct sampler_host *host)
{
    write_file(tree, host, ".folded", tree_text_write_folded);
    write_file(tree, host, ".txt", tree_text_write_functions);
    if (tree->overflowed)
        host->log_note("there were too many different stacks for %s.folded, where some end early",
                       host->settings->sample_out);
}

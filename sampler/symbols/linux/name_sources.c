#include "sampler/symbols/name_sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/os/linux/procfs.h"
#include "common/os/process.h"
#include "sampler/symbols/linux/stdio_buffer.h"

static void add_jitdump(struct name_sources *sources, const char *path)
{
    struct stat status;
    if (sources->jitdump_count == MAX_JITDUMPS || strlen(path) >= PATH_MAX ||
        lstat(path, &status) != 0)
        return;
    for (size_t i = 0; i < sources->jitdump_count; i++) {
        if (sources->jitdumps[i].file_number == status.st_ino)
            return;
    }
    struct found_jitdump *found = &sources->jitdumps[sources->jitdump_count++];
    snprintf(found->path, sizeof found->path, "%s", path);
    found->file_number = status.st_ino;
}

/* A program announces the file by mapping it. Some unmap it again, so the usual places count too.
 */
void name_sources_search(struct name_sources *sources)
{
    char name[32], folder[PATH_MAX], path[PATH_MAX + sizeof name];
    snprintf(name, sizeof name, "/" JITDUMP_NAME_FORMAT, os_process_id());
    char *maps = procfs_read_whole("/proc/thread-self/maps"), *lines = maps;
    for (char *line; (line = strsep(&lines, "\n"));) {
        const char *last_slash = strrchr(line, '/');
        if (last_slash && strcmp(last_slash, name) == 0)
            add_jitdump(sources, strchr(line, '/'));
    }
    free(maps);

    snprintf(path, sizeof path, "/tmp%s", name);
    add_jitdump(sources, path);
    if (getcwd(folder, sizeof folder)) {
        snprintf(path, sizeof path, "%s%s", folder, name);
        add_jitdump(sources, path);
    }
}

/* On os_monotonic_ns, and rather too early. 1 if it is not known. */
static uint64_t find_process_start_ns(void)
{
    enum {
        FIELDS_FROM_NAME_TO_START = 20
    };
    char line[1024];
    const char *field =
        procfs_read("/proc/self/stat", line, sizeof line) > 0 ? strrchr(line, ')') : NULL;
    for (int i = 0; field && i < FIELDS_FROM_NAME_TO_START; i++)
        field = strchr(field + 1, ' ');
    if (!field)
        return 1;

    uint64_t start_ns = strtoull(field, NULL, 10) * (NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK));
    uint64_t now_ns = kernel_clock_ns(CLOCK_MONOTONIC);
    return MAX(subtract_or_zero(now_ns, kernel_clock_ns(CLOCK_BOOTTIME) - start_ns), 1);
}

static void note_refusal(const struct sampler_host *host, const char *path,
                         const struct name_file *file)
{
    if (file->refusal == NAME_FILE_FOREIGN)
        host->log_note("%s belongs to another user or is not a plain file, so it names no code",
                       path);
}

void name_sources_read(struct name_sources *sources, const struct sampler_host *host,
                       uint64_t previous_ns, uint64_t now_ns, struct code_blocks *blocks)
{
    if (!sources->process_start_ns)
        sources->process_start_ns = find_process_start_ns();
    struct name_file_look look = {sources->process_start_ns, previous_ns, now_ns,
                                  stdio_buffer_read};

    char path[64];
    snprintf(path, sizeof path, PERF_MAP_PATH_FORMAT, os_process_id());
    perf_map_update(&sources->perf_map, path, &look, blocks);
    note_refusal(host, path, &sources->perf_map.file);
    if (sources->perf_map.bad_line_count)
        host->log_note("%s has lines that are not 'START SIZE NAME'; they are ignored", path);

    for (size_t i = 0; i < sources->jitdump_count; i++) {
        struct found_jitdump *found = &sources->jitdumps[i];
        jitdump_update(&found->dump, found->path, &look, blocks);
        note_refusal(host, found->path, &found->dump.file);
        if (found->dump.problem)
            host->log_note("%s %s", found->path, found->dump.problem);
    }
    if (sources->perf_map.has_skipped || blocks->forgotten)
        host->log_note("%s is too large to keep, so older blocks have no names",
                       sources->jitdump_count ? sources->jitdumps[0].path : path);
}

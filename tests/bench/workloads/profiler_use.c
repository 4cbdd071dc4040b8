#include "tests/bench/workloads/profiler_use.h"

#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Gives the rest of the first line that begins with `key`. */
static bool read_line(const char *task, const char *name, const char *key, char *rest, size_t size)
{
    char path[128], line[256];
    snprintf(path, sizeof path, "%s/%s", task, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    bool found = false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, key, strlen(key)) == 0;
    fclose(file);
    if (found)
        snprintf(rest, size, "%s", line + strlen(key));
    return found;
}

static double read_number(const char *task, const char *name, const char *key)
{
    char rest[256];
    if (!read_line(task, name, key, rest, sizeof rest)) {
        fprintf(stderr, "cannot read %s/%s\n", task, name);
        exit(1);
    }
    return strtod(rest, NULL);
}

static void add_threads(struct profiler_use *use, pid_t process, const char *name_start)
{
    char pattern[64], rest[256];
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*", process);
    glob_t tasks;
    if (glob(pattern, 0, NULL, &tasks) != 0)
        return;
    for (char **task = tasks.gl_pathv; *task; task++) {
        if (!read_line(*task, "comm", name_start, rest, sizeof rest))
            continue;
        use->cpu_ns += read_number(*task, "schedstat", "");
        use->wake_ups += read_number(*task, "status", "voluntary_ctxt_switches:");
    }
    globfree(&tasks);
}

struct profiler_use profiler_use_read(void)
{
    struct profiler_use use = {0};
    add_threads(&use, getpid(), "drawprof-");
    add_threads(&use, getppid(), "perf");
    const char *path = getenv("BENCH_FILE");
    struct stat file;
    if (path && stat(path, &file) == 0)
        use.bytes = (double)file.st_size;
    return use;
}

/* sampled-program [--hog] SCENARIO [ARGUMENTS] */
#include <dirent.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "tests/sampler/work.h"

static const struct {
    const char *name;
    scenario *run;
    bool starts_cold; /* before drawprof has started anything */
} scenarios[] = {
    {"split", scenario_split},
    {"sleeps", scenario_sleeps},
    {"stages", scenario_stages},
    {"hang", scenario_hang},
    {"odd-frames", scenario_odd_frames},
    {"deep", scenario_deep},
    {"cores", scenario_cores},
    {"waits", scenario_waits},
    {"churn", scenario_churn},
    {"exceptions", scenario_exceptions},
    {"fibers", scenario_fibers},
    {"faults", scenario_faults},
    {"deep-handler", scenario_deep_handler},
    {"own-signals", scenario_own_signals},
    {"fork-exec", scenario_fork_exec},
    {"threads", scenario_threads},
    {"crowd", scenario_crowd},
    {"generated", scenario_generated},
    {"named-code", scenario_named_code, true},
    {"fresh-pages", scenario_fresh_pages},
    {"wild-stack", scenario_wild_stack},
    {"moved-thread-pointer", scenario_moved_thread_pointer},
    {"runtime-signals", scenario_runtime_signals, true},
    {"exec-chain", scenario_exec_chain, true},
    {"failed-execs", scenario_failed_execs, true},
    {"large-fork", scenario_large_fork},
    {"new-tls", scenario_new_tls},
    {"shares", scenario_shares},
    {"bursts", scenario_bursts},
    {"idle-callers", scenario_idle_callers},
    {"naps", scenario_naps},
    {"one-core", scenario_one_core},
    {"ping-pong", scenario_ping_pong},
    {"mutex", scenario_mutex},
    {"kernel", scenario_kernel},
};

static bool has_thread(const char *wanted)
{
    DIR *tasks = opendir("/proc/self/task");
    bool found = false;
    for (const struct dirent *task; !found && (task = readdir(tasks));) {
        char path[300], name[32] = "";
        snprintf(path, sizeof path, "/proc/self/task/%s/comm", task->d_name);
        FILE *file = fopen(path, "r");
        found = file && fgets(name, sizeof name, file) && strstr(name, wanted);
        if (file)
            fclose(file);
    }
    closedir(tasks);
    return found;
}

/* So that a scenario is sampled from its first moment, however busy the machine is. */
void wait_for_sampler(void)
{
    for (int i = 0; i < 200 && !has_thread("drawprof-sample"); i++) {
        present();
        sleep_ms(5);
    }
    for (int i = 0; i < 15; i++) {
        present();
        sleep_ms(4);
    }
}

/* Takes the memory for perf rings that the kernel grants each user on top of RLIMIT_MEMLOCK. */
static void hog_locked_memory(void)
{
    struct perf_event_attr nothing = {.size = sizeof nothing,
                                      .type = PERF_TYPE_SOFTWARE,
                                      .config = PERF_COUNT_SW_DUMMY,
                                      .exclude_kernel = true};
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_MEMLOCK, &limit) == 0);
    CHECK(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){0, limit.rlim_max}) == 0);
    for (size_t pages = 128; pages > 0;) {
        int fd = (int)syscall(SYS_perf_event_open, &nothing, 0, -1, -1, 0);
        CHECK(fd >= 0);
        if (mmap(NULL, (1 + pages) * (size_t)getpagesize(), PROT_READ, MAP_SHARED, fd, 0) ==
            MAP_FAILED)
            pages /= 2;
        close(fd);
    }
    CHECK(setrlimit(RLIMIT_MEMLOCK, &limit) == 0);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--hog") == 0) {
        hog_locked_memory();
        argc--, argv++;
    }
    for (size_t i = 0; argc > 1 && i < COUNT_OF(scenarios); i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0)
            continue;
        name_thread("video");
        if (!scenarios[i].starts_cold)
            wait_for_sampler();
        scenarios[i].run(argv + 2);
        return 0;
    }
    fprintf(stderr, "usage: %s SCENARIO [ARGUMENTS]\n", argv[0]);
    return 2;
}

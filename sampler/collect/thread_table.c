#include "sampler/collect/thread_table.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/os/linux/procfs.h"
#include "common/os/thread.h"

enum {
    INTERVAL_MS = 20,
    INTERVAL_US_PER_THREAD = 500,
    CENSUSES_PER_NAME_CHECK = 16, /* of a thread that has not run; another may have renamed it */
    REPORT_INTERVAL_MS = 1000,
    BUSY_FRACTION = 10, /* of the time between two censuses */
    BUSY_MS = 50,       /* or this much in all */
    MAX_TARGETS = 4096,
    MAX_NAMES = 48,
};

static struct target *find_target(const struct census *census, pid_t tid)
{
    const uint64_t *index = map_find(&census->indices_by_tid, (uint64_t)tid);
    return index ? &census->targets.items[*index] : NULL;
}

static void add_target(struct census *census, pid_t tid)
{
    uint64_t *index = census->targets.count < MAX_TARGETS &&
                              ARRAY_RESERVE(&census->targets, census->targets.count + 1)
                          ? map_insert(&census->indices_by_tid, (uint64_t)tid)
                          : NULL;
    if (!index)
        return;
    *index = census->targets.count++;
    struct target *target = &census->targets.items[*index];
    *target = (struct target){.identity = {++census->last_id, tid}};

    /* What the first threads did before sampling began is not held against them. */
    if (census->count == 0)
        os_thread_running_ns(tid, &target->census_running_ns);
}

/* The folder has two links, and one for each thread. Call it once the gone ones are removed. */
static bool may_have_new_threads(const struct census *census)
{
    struct stat folder;
    return stat("/proc/self/task", &folder) != 0 || folder.st_nlink != 2 + census->targets.count;
}

static void add_new_threads(struct census *census)
{
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return;
    for (const struct dirent *entry; (entry = readdir(tasks));) {
        pid_t tid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (tid > 0 && !find_target(census, tid))
            add_target(census, tid);
    }
    closedir(tasks);
}

static void mark_api_threads(struct census *census, const struct sampling *sampling)
{
    pid_t tids[THREAD_LIMIT];
    size_t count = sampling->host->list_api_threads(tids, COUNT_OF(tids));
    for (size_t i = 0; i < count; i++) {
        struct target *target = find_target(census, tids[i]);
        if (target)
            target->identity.calls_api = true;
    }
}

static void read_name(struct census *census, struct target *target, struct sampling *sampling)
{
    static const char *const own_names[] = {LOGGER_THREAD_NAME, TICKER_THREAD_NAME,
                                            WRITER_THREAD_NAME, COLLECTOR_THREAD_NAME,
                                            SAMPLE_WRITER_THREAD_NAME};
    char line[PROCFS_LINE_SIZE], name[THREAD_NAME_SIZE] = "";
    ssize_t length =
        task_files_read(&sampling->files, target->identity.tid, TASK_NAME, line, sizeof line);
    if (!procfs_parse_name(line, length, name))
        return;
    memcpy(target->identity.name, name, sizeof name);
    for (size_t i = 0; i < COUNT_OF(own_names); i++)
        target->is_own |= strcmp(name, own_names[i]) == 0;
    if (!target->is_own && census->names.strings.count < MAX_NAMES)
        string_set_add(&census->names, name);
}

static enum target_state choose(const struct target *target, struct sampling *sampling)
{
    const struct thread_identity *thread = &target->identity;
    if (sampling->selection.mode == SELECT_AUTO)
        return thread->calls_api || (target->was_busy && sampling->source == SOURCE_PERF)
                   ? TARGET_SAMPLED
                   : TARGET_IGNORED;
    if (selection_takes_name(&sampling->selection, thread->name, thread->tid == getpid()) ||
        target->start == START_MATCHES)
        return TARGET_SAMPLED;
    return sampling->selection.needs_stacks && target->start == START_UNKNOWN ? TARGET_PROBED
                                                                              : TARGET_IGNORED;
}

static void review(struct census *census, struct target *target, struct sampling *sampling)
{
    uint64_t running_ns;
    if (!os_thread_running_ns(target->identity.tid, &running_ns) ||
        running_ns < target->census_running_ns) {
        target->is_gone = true;
        return;
    }
    uint64_t ran_ns = running_ns - target->census_running_ns;
    target->census_running_ns = running_ns;
    target->was_busy |=
        census->count && ran_ns >= (sampling->now_ns - census->taken_ns) / BUSY_FRACTION;
    target->was_busy |= target->unsampled_ns >= BUSY_MS * NS_PER_MS;
    if (!target->is_own && (ran_ns || !target->identity.name[0] ||
                            (census->count + target->identity.id) % CENSUSES_PER_NAME_CHECK == 0))
        read_name(census, target, sampling);
    if (target->is_own)
        return;

    enum target_state state = choose(target, sampling);
    if (state == TARGET_IGNORED && target->state == TARGET_IGNORED)
        target->unsampled_ns += ran_ns;
    if (state == TARGET_SAMPLED && target->state != TARGET_SAMPLED)
        target->unsampled_ns = 0;
    target_set_state(target, sampling, state);
}

static void report_unsampled(struct target *target, const struct sampling *sampling)
{
    enum unsampled_reason reason = UNSAMPLED_NOT_CHOSEN;
    if (target->source.has_failed)
        reason = target->source.reason;
    else if (sampling->selection.mode == SELECT_AUTO && sampling->source == SOURCE_PERF)
        return; /* it is about to be chosen */
    else if (sampling->selection.mode == SELECT_AUTO)
        reason = sampling->source == SOURCE_TIMER ? UNSAMPLED_NEEDS_SIGNAL : UNSAMPLED_NO_RESOURCES;

    if (target->unsampled_ns && target->was_busy &&
        sampling->host->send(
            RECORD_UNSAMPLED_THREAD, unsampled_thread_record_code,
            &(struct unsampled_thread_record){sampling->now_ns - sampling->host->origin_ns,
                                              (uint32_t)target->identity.tid, target->identity.name,
                                              reason, target->unsampled_ns}))
        target->unsampled_ns = 0;
}

static void remove_target(struct census *census, size_t index, struct sampling *sampling)
{
    struct target *target = &census->targets.items[index];
    target_set_state(target, sampling, TARGET_IGNORED);
    report_unsampled(target, sampling);
    target_finish(target, sampling);
    map_remove(&census->indices_by_tid, (uint64_t)target->identity.tid);
    if (index == --census->targets.count)
        return;
    *target = census->targets.items[census->targets.count];
    *map_find(&census->indices_by_tid, (uint64_t)target->identity.tid) = index;
}

static void review_from(size_t first, struct census *census, struct sampling *sampling,
                        bool reports)
{
    mark_api_threads(census, sampling);
    for (size_t i = census->targets.count; i-- > first;) {
        struct target *target = &census->targets.items[i];
        if (!target->is_gone)
            review(census, target, sampling);
        if (target->is_gone)
            remove_target(census, i, sampling);
        else if (reports)
            report_unsampled(target, sampling);
    }
}

void census_update(struct census *census, struct sampling *sampling)
{
    uint64_t interval_ns =
        INTERVAL_MS * NS_PER_MS + census->targets.count * INTERVAL_US_PER_THREAD * NS_PER_US;
    if (census->count && sampling->now_ns - census->taken_ns < interval_ns)
        return;

    bool reports = sampling->now_ns - census->reported_ns >= REPORT_INTERVAL_MS * NS_PER_MS;
    review_from(0, census, sampling, reports);
    if (may_have_new_threads(census)) {
        size_t known = census->targets.count;
        add_new_threads(census);
        if (census->targets.count == MAX_TARGETS)
            sampling->host->log_note(
                "Only %d threads are sampled at once; further ones are left out.", MAX_TARGETS);
        review_from(known, census, sampling, reports);
    }
    census->reported_ns = reports ? sampling->now_ns : census->reported_ns;
    census->taken_ns = sampling->now_ns;
    census->count++;
    namer_refresh(&sampling->namer);
}

void census_report_unmatched(const struct census *census, const struct sampling *sampling,
                             bool is_final)
{
    char names[1024];
    struct text list = TEXT_IN(names);
    ARRAY_FOR_EACH (name, &census->names.strings)
        text_append(&list, "%s'%s'", list.length ? ", " : "", *name);

    ARRAY_FOR_EACH (selector, &sampling->selection.selectors) {
        if (selector->has_matched)
            continue;
        if (is_final)
            sampling->host->log_problem("no thread matched '%s', so it was not sampled; the "
                                        "threads were: %s",
                                        selector->text, names);
        else
            sampling->host->log_line("no thread matches '%s' yet; the threads so far: %s",
                                     selector->text, names);
    }
}

void census_finish(struct census *census, struct sampling *sampling)
{
    while (census->targets.count)
        remove_target(census, census->targets.count - 1, sampling);
    ARRAY_FINISH(&census->targets);
    map_finish(&census->indices_by_tid);
    string_set_finish(&census->names);
}

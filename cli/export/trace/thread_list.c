#include "cli/export/trace/thread_list.h"

#include <string.h>

#include "common/util/checked_alloc.h"

static struct listed_thread *find(const struct thread_list *list, const struct map *map,
                                  uint32_t key)
{
    const uint64_t *number = map_find(map, key);
    return number ? &list->threads.items[*number - 1] : NULL;
}

static void remember(const struct thread_list *list, struct map *map, uint32_t key,
                     const struct listed_thread *thread)
{
    *CHECK_ALLOC(map_insert(map, key)) = (uint64_t)(thread - list->threads.items) + 1;
}

static struct listed_thread *add(struct thread_list *list, uint32_t tid, const char *name)
{
    CHECK_ALLOC(
        ARRAY_PUSH(&list->threads, (struct listed_thread){tid, keep_string(&list->names, name)}));
    struct listed_thread *thread = &list->threads.items[list->threads.count - 1];
    remember(list, &list->by_tid, tid, thread);
    return thread;
}

/* Later ones may share a row of the profile. One that does not is added when it is needed. */
static struct listed_thread *add_if_room(struct thread_list *list, uint32_t tid, const char *name)
{
    list->is_partial = list->threads.count >= THREADS_WITHOUT_SHARING;
    return list->is_partial ? NULL : add(list, tid, name);
}

/* A second number for one tid is a new thread: Windows soon uses a tid again. */
static void add_caller(struct thread_list *list, const struct thread_record *record)
{
    struct listed_thread *thread = find(list, &list->by_recorder_id, record->id);
    if (!thread) {
        thread = find(list, &list->by_tid, record->tid);
        if (!thread || thread->calls_api)
            thread = add_if_room(list, record->tid, record->name);
        if (!thread)
            return;
        remember(list, &list->by_recorder_id, record->id, thread);
    }
    thread->calls_api = true;
    thread->name = keep_string(&list->names, record->name);
}

/* Likewise, unless the name stays: the sampler numbers a thread anew when it takes it up again. */
static void add_sampled(struct thread_list *list, const struct sampled_thread_record *record)
{
    struct listed_thread *thread = find(list, &list->by_sampler_id, record->id);
    if (!thread) {
        thread = find(list, &list->by_tid, record->tid);
        if (!thread || (thread->is_sampled && strcmp(thread->name, record->name) != 0))
            thread = add_if_room(list, record->tid, record->name);
        if (!thread)
            return;
        remember(list, &list->by_sampler_id, record->id, thread);
    }
    thread->is_sampled = true;
    if (!thread->calls_api)
        thread->name = keep_string(&list->names, record->name);
}

static void add_unsampled(struct thread_list *list, const struct unsampled_thread_record *record)
{
    struct listed_thread *thread = find(list, &list->by_tid, record->tid);
    if (!thread)
        add_if_room(list, record->tid, record->name);
    else if (!thread->calls_api && !thread->is_sampled)
        thread->name = keep_string(&list->names, record->name);
}

static void add_record(void *list, const struct record *record)
{
    struct thread_record caller;
    struct sampled_thread_record sampled;
    struct unsampled_thread_record unsampled;
    if (record->kind == RECORD_THREAD && record_decode(record, thread_record_code, &caller))
        add_caller(list, &caller);
    if (record->kind == RECORD_SAMPLED_THREAD &&
        record_decode(record, sampled_thread_record_code, &sampled))
        add_sampled(list, &sampled);
    if (record->kind == RECORD_UNSAMPLED_THREAD &&
        record_decode(record, unsampled_thread_record_code, &unsampled))
        add_unsampled(list, &unsampled);
}

void thread_list_scan(struct thread_list *list, const struct capture_reader *reader,
                      uint64_t offset)
{
    CHECK_ALLOC(capture_reader_scan(reader, &offset, add_record, list));
}

void thread_list_follow(struct thread_list *list, const struct profile *profile,
                        const struct record *record)
{
    struct thread_record caller;
    if (record->kind == RECORD_THREAD && record_decode(record, thread_record_code, &caller)) {
        const struct listed_thread *thread = find(list, &list->by_recorder_id, caller.id);
        const uint64_t *number = map_find(&profile->cpu.threads_by_id, caller.id);
        if (thread && number)
            remember(list, &list->by_cpu_index, (uint32_t)*number - 1, thread);
    }
    struct sampled_thread_record sampled;
    if (record->kind == RECORD_SAMPLED_THREAD &&
        record_decode(record, sampled_thread_record_code, &sampled)) {
        const struct listed_thread *thread = find(list, &list->by_sampler_id, sampled.id);
        uint32_t index = call_tree_find_thread(samples_tree(profile->samples), sampled.id);
        if (thread && index)
            remember(list, &list->by_tree_index, index, thread);
    }
}

size_t thread_list_of_tid(struct thread_list *list, uint32_t tid, const char *name)
{
    const struct listed_thread *thread = find(list, &list->by_tid, tid);
    if (!thread)
        thread = add(list, tid, name);
    return (size_t)(thread - list->threads.items);
}

size_t thread_list_of_caller(struct thread_list *list, const struct profile *profile,
                             uint32_t cpu_index)
{
    const struct listed_thread *thread = find(list, &list->by_cpu_index, cpu_index);
    if (thread)
        return (size_t)(thread - list->threads.items);
    const struct cpu_thread *caller = &profile->cpu.threads.items[cpu_index];
    size_t index = thread_list_of_tid(list, caller->tid,
                                      caller->is_shared ? BRIEF_THREADS_NAME : caller->name);
    list->threads.items[index].calls_api = true;
    return index;
}

size_t thread_list_of_sampled(struct thread_list *list, const struct profile *profile,
                              uint32_t tree_index)
{
    const struct listed_thread *thread = find(list, &list->by_tree_index, tree_index);
    if (thread)
        return (size_t)(thread - list->threads.items);
    const struct tree_thread *sampled = &samples_tree(profile->samples)->threads.items[tree_index];
    size_t index = thread_list_of_tid(list, sampled->tid, sampled->name);
    list->threads.items[index].calls_api |= sampled->calls_api;
    return index;
}

void thread_list_finish(struct thread_list *list)
{
    ARRAY_FINISH(&list->threads);
    string_set_finish(&list->names);
    map_finish(&list->by_tid);
    map_finish(&list->by_recorder_id);
    map_finish(&list->by_sampler_id);
    map_finish(&list->by_cpu_index);
    map_finish(&list->by_tree_index);
}

#include "analysis/model/thread_labels.h"

#include <stdio.h>

#include "common/util/checked_alloc.h"

static void count(struct thread_labels *labels, const struct named_thread *thread, int change)
{
    if (!thread->name)
        return;
    struct name_use *use = CHECK_ALLOC(ARRAY_AT(&labels->uses, thread->name));
    use->threads += (uint32_t)change;
    use->drivers_threads += thread->is_drivers ? (uint32_t)change : 0;
}

/* A NULL name says that the thread is a driver's. */
static void update(struct thread_labels *labels, uint32_t tid, const char *name)
{
    struct named_thread *thread =
        FIND_OR_ADD(&labels->threads_by_tid, tid, &labels->threads, (struct named_thread){0});
    count(labels, thread, -1);
    if (name)
        thread->name = string_set_find(&labels->texts, keep_string(&labels->texts, name));
    else
        thread->is_drivers = true;
    count(labels, thread, 1);
}

/* A thread that shared a row was defined before it got its own. */
static void add_new_rows(struct thread_labels *labels, const struct cpu_profile *cpu,
                         const struct call_tree *tree)
{
    for (; labels->callers_seen < cpu->threads.count; labels->callers_seen++) {
        const struct cpu_thread *thread = &cpu->threads.items[labels->callers_seen];
        if (thread->tid)
            update(labels, thread->tid, thread->name);
    }
    for (; labels->sampled_seen < tree->threads.count; labels->sampled_seen++) {
        const struct tree_thread *thread = &tree->threads.items[labels->sampled_seen];
        if (thread->tid)
            update(labels, thread->tid, thread->name);
    }
}

void thread_labels_add(struct thread_labels *labels, const struct cpu_profile *cpu,
                       const struct samples *samples, const struct thread_activity *activity,
                       const struct record *record)
{
    const struct call_tree *tree = samples_tree(samples);
    add_new_rows(labels, cpu, tree);

    struct thread_record caller;
    struct sampled_thread_record sampled;
    struct unsampled_thread_record unsampled;
    if (record->kind == RECORD_THREAD && record_decode(record, thread_record_code, &caller) &&
        map_find(&cpu->threads_by_id, caller.id))
        update(labels, caller.tid, caller.name);
    if (record->kind == RECORD_SAMPLED_THREAD &&
        record_decode(record, sampled_thread_record_code, &sampled) &&
        call_tree_find_thread(tree, sampled.id))
        update(labels, sampled.tid, sampled.name);
    if (record->kind == RECORD_UNSAMPLED_THREAD &&
        record_decode(record, unsampled_thread_record_code, &unsampled) &&
        map_find(&activity->unsampled_by_tid, unsampled.tid))
        update(labels, unsampled.tid, unsampled.name);

    uint32_t tid;
    while (record->kind == RECORD_SAMPLES &&
           samples_drivers_thread(samples, labels->drivers_seen, &tid)) {
        update(labels, tid, NULL);
        labels->drivers_seen++;
    }
}

const char *thread_label(struct thread_labels *labels, uint32_t tid, const char *name)
{
    const uint64_t *index = map_find(&labels->threads_by_tid, tid);
    const struct named_thread *thread = index ? &labels->threads.items[*index - 1] : NULL;
    if (!thread || !thread->name)
        return name;
    struct name_use use = labels->uses.items[thread->name];
    if (use.threads - (thread->is_drivers ? 0 : use.drivers_threads) == 1)
        return name;

    char label[CAPTURE_MAX_STRING_SIZE];
    snprintf(label, sizeof label, "%.200s [%u]", thread->is_drivers ? "driver" : name, tid);
    return keep_string(&labels->texts, label);
}

bool thread_is_drivers(const struct thread_labels *labels, uint32_t tid)
{
    const uint64_t *index = map_find(&labels->threads_by_tid, tid);
    return index && labels->threads.items[*index - 1].is_drivers;
}

void thread_labels_finish(struct thread_labels *labels)
{
    string_set_finish(&labels->texts);
    ARRAY_FINISH(&labels->threads);
    ARRAY_FINISH(&labels->uses);
    map_finish(&labels->threads_by_tid);
}

#include "runtime/recorder/other_threads.h"

#include <string.h>

#include "common/capture/records_sample.h"
#include "common/os/thread.h"
#include "common/util/array.h"
#include "common/util/map.h"
#include "runtime/calls/thread_list.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"

/* A thread that runs for less in a second limits nothing. drawprof's own stay below it. */
#define BUSY_NS (50 * NS_PER_MS)

struct other_thread {
    os_thread_id tid;
    uint64_t running_ns, unreported_ns;
    uint64_t seen_ns;
    char name[THREAD_NAME_SIZE];
};

static struct other_threads {
    ARRAY(struct other_thread) all;
    struct map indices_by_tid; /* plus one */
    uint64_t now_ns, reported_ns;
    bool has_begun;
} others;

static void read_thread(void *callers, os_thread_id tid)
{
    uint64_t running_ns;
    if (map_find(callers, (uint64_t)tid) || !os_thread_running_ns(tid, &running_ns))
        return;
    uint64_t *index = map_insert(&others.indices_by_tid, (uint64_t)tid);
    if (index && !*index &&
        ARRAY_PUSH(&others.all, (struct other_thread){tid, others.has_begun ? 0 : running_ns}))
        *index = others.all.count;
    if (!index || !*index)
        return;
    struct other_thread *thread = &others.all.items[*index - 1];
    thread->unreported_ns += subtract_or_zero(running_ns, thread->running_ns);
    thread->running_ns = running_ns;
    thread->seen_ns = others.now_ns;
    if (thread->unreported_ns >= BUSY_NS)
        os_thread_name(tid, thread->name);
}

static void report(struct other_thread *thread)
{
    struct unsampled_thread_record record = {thread->seen_ns, (uint32_t)thread->tid, thread->name,
                                             UNSAMPLED_NOT_CHOSEN, thread->unreported_ns};
    if (thread->unreported_ns >= BUSY_NS)
        record_queue_send(RECORD_UNSAMPLED_THREAD, unsampled_thread_record_code, &record);
    thread->unreported_ns = 0;
}

/* The last thread takes its place. */
static void forget(size_t index)
{
    struct other_thread *thread = &others.all.items[index];
    os_thread_id tid = thread->tid;
    *thread = others.all.items[--others.all.count];
    *map_find(&others.indices_by_tid, (uint64_t)thread->tid) = index + 1;
    map_remove(&others.indices_by_tid, (uint64_t)tid);
}

void other_threads_record(uint64_t now_ns, bool last)
{
    if (strcmp(process_settings()->sample, "off") != 0)
        return;
    struct map callers = {0};
    THREAD_FOR_EACH (thread)
        map_insert(&callers, (uint64_t)thread->tid);
    others.now_ns = now_ns;
    os_list_threads(read_thread, &callers);
    others.has_begun = true;
    map_finish(&callers);

    bool is_due = last || now_ns / UNSAMPLED_REPORT_NS > others.reported_ns / UNSAMPLED_REPORT_NS;
    if (is_due)
        others.reported_ns = now_ns;
    for (size_t i = others.all.count; i-- > 0;) {
        bool has_gone = others.all.items[i].seen_ns != now_ns;
        if (is_due || has_gone)
            report(&others.all.items[i]);
        if (has_gone)
            forget(i);
    }
    if (last) {
        ARRAY_FINISH(&others.all);
        map_finish(&others.indices_by_tid);
        others = (struct other_threads){0};
    }
}

#include "sampler/collect/thread_table.h"

#include <string.h>

#include "sampler/collect/thread_poll.h"
#include "sampler/collect/thread_reader.h"

enum {
    INTERVAL_MS = 20,
    INTERVAL_US_PER_THREAD = 500,
    SLOW_INTERVAL_MS = 300,
    AGE_PER_SLOW_INTERVAL = 8, /* most threads begin early in a run */
    UPDATES_PER_CHECK = 16,    /* of what seldom changes */
    NEW_THREAD_MS = 500,       /* a thread takes its name early */
    WORTH_A_SOURCE_US = 1000,
    REPORT_INTERVAL_MS = 1000,
    BUSY_FRACTION = 10, /* of the time between two updates */
    BUSY_MS = 50,       /* or this much in all */
    MAX_THREADS = 4096,
    MAX_NAMES = 48,
};

static struct sampled_thread *find_thread(const struct thread_table *table, os_thread_id tid)
{
    const uint64_t *index = map_find(&table->indices_by_tid, (uint64_t)tid);
    return index ? &table->threads.items[*index] : NULL;
}

static void add_if_new(void *thread_table, os_thread_id tid)
{
    struct thread_table *table = thread_table;
    if (find_thread(table, tid) || table->threads.count == MAX_THREADS ||
        !ARRAY_RESERVE(&table->threads, table->threads.count + 1))
        return;
    struct thread_poll *poll = thread_poll_create();
    uint64_t *index = poll ? map_insert(&table->indices_by_tid, (uint64_t)tid) : NULL;
    if (!index) {
        if (poll)
            thread_poll_destroy(poll, tid, true);
        return;
    }
    *index = table->threads.count++;
    struct sampled_thread *thread = &table->threads.items[*index];
    *thread = (struct sampled_thread){.identity = {++table->last_id, tid}, .poll = poll};
}

static void set_state(struct sampled_thread *thread, struct sampling_context *context,
                      enum sampled_thread_state state)
{
    enum sampled_thread_state before = thread->state;
    if (before != THREAD_IGNORED && state == THREAD_IGNORED)
        thread_poll_stop(thread, context);
    thread->state = state;
    if (before != THREAD_IGNORED || state == THREAD_IGNORED)
        return;
    thread->is_gone = !os_thread_running_ns(thread->identity.tid, &thread->running_ns);
    thread->last_ran_ns = context->now_ns;
    thread_poll_start(thread, context);
}

/* A timer's signal could harm a thread that nobody has asked for. */
static bool takes_workers(const struct sampling_context *context)
{
    return context->source == SOURCE_PERF || context->source == SOURCE_SUSPEND;
}

static void mark_api_threads(struct thread_table *table, const struct sampling_context *context)
{
    os_thread_id tids[THREAD_LIMIT];
    size_t count = context->host->list_api_threads(tids, COUNT_OF(tids));
    for (size_t i = 0; i < count; i++) {
        struct sampled_thread *thread = find_thread(table, tids[i]);
        if (thread)
            thread->identity.calls_api = true;
    }
}

static void read_name(struct thread_table *table, struct sampled_thread *thread)
{
    static const char *const own_names[] = {
        LOGGER_THREAD_NAME,        TICKER_THREAD_NAME, WRITER_THREAD_NAME, COLLECTOR_THREAD_NAME,
        SAMPLE_WRITER_THREAD_NAME, HOTKEY_THREAD_NAME, NVML_THREAD_NAME,   DISPLAY_THREAD_NAME};
    char name[THREAD_NAME_SIZE] = "";
    if (!thread_reader_name(thread->identity.tid, name))
        return;
    memcpy(thread->identity.name, name, sizeof name);
    for (size_t i = 0; i < COUNT_OF(own_names); i++)
        thread->is_own |= strcmp(name, own_names[i]) == 0;
    if (!thread->is_own && table->names.strings.count < MAX_NAMES)
        string_set_add(&table->names, name);
}

static enum sampled_thread_state choose(const struct sampled_thread *thread,
                                        struct sampling_context *context)
{
    const struct thread_identity *identity = &thread->identity;
    struct thread_selection *selection = &context->selection;
    if (selection->mode == SELECT_AUTO) {
        bool is_worker = thread->was_busy && takes_workers(context);
        return identity->calls_api || is_worker || thread->held_mutex ? THREAD_SAMPLED
                                                                      : THREAD_IGNORED;
    }
    if (thread_selection_takes_name(selection, identity->name,
                                    thread_reader_is_main(identity->tid)) ||
        thread->start == START_MATCHES)
        return THREAD_SAMPLED;
    return selection->needs_stacks && thread->start == START_UNKNOWN ? THREAD_PROBED
                                                                     : THREAD_IGNORED;
}

static bool read_running_time(const struct sampled_thread *thread, uint64_t *running_ns)
{
    *running_ns = thread->running_ns;
    return (thread->state != THREAD_IGNORED ||
            os_thread_running_ns(thread->identity.tid, running_ns)) &&
           *running_ns >= thread->reviewed_running_ns;
}

static bool is_busy(const struct thread_table *table, const struct sampling_context *context,
                    uint64_t ran_ns)
{
    /* What makes a frame late has begun only just now. */
    uint64_t span_ns = context->now_ns - table->updated_ns;
    if (context->plan.begins_burst)
        span_ns = MIN(span_ns, BUSY_MS * NS_PER_MS);
    return table->update_count && ran_ns >= span_ns / BUSY_FRACTION;
}

static bool name_may_be_new(const struct sampled_thread *thread,
                            const struct sampling_context *context, uint64_t ran_ns)
{
    return !thread->identity.name[0] ||
           (ran_ns && (context->selection.mode == SELECT_LISTED ||
                       context->now_ns - thread->found_ns < NEW_THREAD_MS * NS_PER_MS));
}

static void review(struct thread_table *table, struct sampled_thread *thread,
                   struct sampling_context *context)
{
    bool is_checked = (table->update_count + thread->identity.id) % UPDATES_PER_CHECK == 0;
    if (thread->is_own && !is_checked)
        return;
    uint64_t running_ns;
    thread->is_gone = !read_running_time(thread, &running_ns);
    if (thread->is_gone)
        return;

    /* What threads did while nothing was sampled is not held against them. */
    uint64_t ran_ns = table->update_count ? running_ns - thread->reviewed_running_ns : 0;
    thread->reviewed_running_ns = running_ns;

    /* A thread may be gone sooner than a source is set up, so it gets until the next update. */
    if (!thread->found_ns) {
        thread->found_ns = context->now_ns;
        if (table->update_count && ran_ns < WORTH_A_SOURCE_US * NS_PER_US)
            return;
    }
    bool was_busy = thread->was_busy;
    thread->was_busy |=
        is_busy(table, context, ran_ns) || thread->unsampled_ns >= BUSY_MS * NS_PER_MS;
    if (!thread->is_own &&
        (is_checked || thread->was_busy != was_busy || name_may_be_new(thread, context, ran_ns)))
        read_name(table, thread);
    if (thread->is_own)
        return;

    enum sampled_thread_state state = choose(thread, context);
    if (state == THREAD_IGNORED && thread->state == THREAD_IGNORED)
        thread->unsampled_ns += ran_ns;
    if (state == THREAD_SAMPLED && thread->state != THREAD_SAMPLED)
        thread->unsampled_ns = 0;
    set_state(thread, context, state);
}

static void report_unsampled(struct sampled_thread *thread, const struct sampling_context *context)
{
    enum unsampled_reason reason = UNSAMPLED_NOT_CHOSEN;
    const enum unsampled_reason *failure = thread_poll_failure(thread->poll);
    if (failure)
        reason = *failure;
    else if (context->selection.mode == SELECT_AUTO && takes_workers(context))
        return; /* it is about to be chosen */
    else if (context->selection.mode == SELECT_AUTO)
        reason = context->source == SOURCE_TIMER ? UNSAMPLED_NEEDS_SIGNAL : UNSAMPLED_NO_RESOURCES;

    struct unsampled_thread_record record = {context->now_ns - context->host->origin_ns,
                                             (uint32_t)thread->identity.tid, thread->identity.name,
                                             reason, thread->unsampled_ns};
    if (thread->unsampled_ns && thread->was_busy &&
        context->host->send(RECORD_UNSAMPLED_THREAD, unsampled_thread_record_code, &record))
        thread->unsampled_ns = 0;
}

static void remove_thread(struct thread_table *table, size_t index,
                          struct sampling_context *context)
{
    struct sampled_thread *thread = &table->threads.items[index];
    set_state(thread, context, THREAD_IGNORED);
    report_unsampled(thread, context);
    thread_poll_destroy(thread->poll, thread->identity.tid, thread->is_gone);
    open_wait_finish(&thread->wait);
    map_remove(&table->indices_by_tid, (uint64_t)thread->identity.tid);
    table->threads.count--;
    if (index == table->threads.count)
        return;
    *thread = table->threads.items[table->threads.count];
    *map_find(&table->indices_by_tid, (uint64_t)thread->identity.tid) = index;
}

static void review_from(size_t first, struct thread_table *table, struct sampling_context *context,
                        bool reports)
{
    mark_api_threads(table, context);
    for (size_t i = table->threads.count; i-- > first;) {
        struct sampled_thread *thread = &table->threads.items[i];
        if (!thread->is_gone)
            review(table, thread, context);
        if (thread->is_gone)
            remove_thread(table, i, context);
        else if (reports)
            report_unsampled(thread, context);
    }
}

static bool is_due(const struct thread_table *table, const struct sampling_context *context)
{
    uint64_t interval_ns =
        INTERVAL_MS * NS_PER_MS + table->threads.count * INTERVAL_US_PER_THREAD * NS_PER_US;
    if (context->plan.is_slow)
        interval_ns += MIN((context->now_ns - table->started_ns) / AGE_PER_SLOW_INTERVAL,
                           SLOW_INTERVAL_MS * NS_PER_MS);
    return context->plan.begins_burst || context->now_ns - table->updated_ns >= interval_ns;
}

/* It may be asleep, and never busy, and still be why a frame is late. */
static void take_mutex_owner(struct thread_table *table, struct sampling_context *context)
{
    struct sampled_thread *owner = find_thread(table, context->mutex_owner);
    if (!owner || owner->held_mutex || owner->is_own || !owner->identity.name[0] ||
        context->selection.mode != SELECT_AUTO)
        return;
    owner->held_mutex = true;
    read_name(table, owner);
    set_state(owner, context, THREAD_SAMPLED);
}

void thread_table_poll(struct thread_table *table, struct sampling_context *context)
{
    if (thread_polls_begin_round(context)) {
        ARRAY_FOR_EACH (thread, &table->threads)
            thread_poll_start_over(thread->poll);
    }
    ARRAY_FOR_EACH (thread, &table->threads) {
        if (thread->state != THREAD_IGNORED && !thread->is_gone)
            thread_poll_round(thread, context);
        if (thread->state == THREAD_PROBED && thread->start == START_DIFFERS)
            set_state(thread, context, THREAD_IGNORED);
    }
}

void thread_table_update(struct thread_table *table, struct sampling_context *context)
{
    if (context->mutex_owner)
        take_mutex_owner(table, context);
    if (table->update_count == 0)
        table->started_ns = context->now_ns;
    else if (!is_due(table, context))
        return;

    bool reports = context->now_ns - table->reported_ns >= REPORT_INTERVAL_MS * NS_PER_MS;
    review_from(0, table, context, reports);
    size_t known = table->threads.count;
    thread_reader_list(known, add_if_new, table);
    if (table->threads.count == MAX_THREADS)
        context->host->log_note("Only %d threads are sampled at once; further ones are left out.",
                                MAX_THREADS);
    if (table->threads.count > known)
        review_from(known, table, context, reports);
    if (reports)
        table->reported_ns = context->now_ns;
    table->updated_ns = context->now_ns;
    table->update_count++;
    symbolizer_refresh(context->symbolizer);
}

void thread_table_pause(struct thread_table *table, struct sampling_context *context)
{
    ARRAY_FOR_EACH (thread, &table->threads) {
        set_state(thread, context, THREAD_IGNORED);
        report_unsampled(thread, context);
    }
    table->update_count = 0;
}

void thread_table_report_unmatched(const struct thread_table *table,
                                   const struct sampling_context *context, bool is_final)
{
    char names[1024];
    struct text list = TEXT_IN(names);
    ARRAY_FOR_EACH (name, &table->names.strings)
        text_append(&list, "%s'%s'", list.length ? ", " : "", *name);

    ARRAY_FOR_EACH (selector, &context->selection.selectors) {
        if (selector->has_matched)
            continue;
        if (is_final)
            context->host->log_problem("no thread matched '%s', so it was not sampled; the "
                                       "threads were: %s",
                                       selector->text, names);
        else
            context->host->log_line("no thread matches '%s' yet; the threads so far: %s",
                                    selector->text, names);
    }
}

void thread_table_finish(struct thread_table *table, struct sampling_context *context)
{
    while (table->threads.count)
        remove_thread(table, table->threads.count - 1, context);
    ARRAY_FINISH(&table->threads);
    map_finish(&table->indices_by_tid);
    string_set_finish(&table->names);
}

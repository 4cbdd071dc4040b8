#include "runtime/zones/zone_records.h"

#include "runtime/calls/call_timer.h"
#include "runtime/calls/thread_list.h"
#include "runtime/calls/thread_snapshot.h"
#include "runtime/process/clock.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/self_stats.h"
#include "runtime/zones/zone_tree.h"
#include "runtime/zones/zone_warnings.h"

/* What finding a zone's node and charging it cost on a desktop core, beyond what a call timer does.
 */
#define NODE_COST_NS 10.0

/* The innermost zone's totals up to now. */
struct open_zone {
    uint32_t node;
    struct zone_totals totals;
};

static struct zone_totals read_node(const struct zone_tree *tree, uint32_t id)
{
    const struct zone_tree_node *node = &tree->nodes[id];
    return (struct zone_totals){
        atomic_load_explicit(&node->count, memory_order_acquire),
        atomic_load_explicit(&node->innermost_ticks, memory_order_acquire),
        atomic_load_explicit(&node->self_ticks, memory_order_acquire),
        atomic_load_explicit(&tree->sampled_api_ticks[id], memory_order_acquire),
    };
}

/* Node 0 if the thread is just changing zones: the time is then in a counter, or about to be. */
static struct open_zone read_open_zone(const struct thread *thread, const struct zone_tree *tree)
{
    uint32_t sequence = atomic_load_explicit(&tree->sequence, memory_order_acquire);
    uint64_t now = clock_ticks();
    uint64_t paused_at = atomic_load_explicit(&tree->paused_at_ticks, memory_order_acquire);
    if (paused_at)
        now = MIN(now, paused_at);
    struct open_zone open = {atomic_load_explicit(&thread->user_zone, memory_order_acquire)};
    open.totals = read_node(tree, open.node);
    uint64_t ticks =
        subtract_or_zero(now, atomic_load_explicit(&tree->since_ticks, memory_order_acquire));
    uint64_t in_api =
        subtract_or_zero(thread_api_ticks(thread, now),
                         atomic_load_explicit(&tree->api_ticks_then, memory_order_acquire));
    if (sequence % 2 || sequence != atomic_load_explicit(&tree->sequence, memory_order_acquire))
        return (struct open_zone){0};
    open.totals.innermost_ticks += ticks;
    open.totals.self_ticks += subtract_or_zero(ticks, in_api);
    return open;
}

/* Returns the last node that the capture now defines. */
static uint32_t announce_locked(const struct thread *thread, struct zone_tree *tree)
{
    uint32_t last = atomic_load_explicit(&tree->last_node, memory_order_acquire);
    for (uint32_t id = tree->last_announced + 1; id <= last; id++) {
        const struct zone_tree_node *node = &tree->nodes[id];
        struct user_zone_record record = {thread->id, id, node->parent, node->name};
        if (!record_queue_send_definition(RECORD_USER_ZONE, user_zone_record_code, &record))
            break;
        tree->last_announced = id;
    }
    return tree->last_announced;
}

static struct user_zone_sum advance(struct zone_totals *baseline, struct zone_totals totals,
                                    uint32_t id)
{
    uint64_t ticks = take_delta(&baseline->innermost_ticks, totals.innermost_ticks, UINT64_MAX);
    uint64_t self_ticks = take_delta(&baseline->self_ticks, totals.self_ticks, ticks);
    return (struct user_zone_sum){
        id,
        take_delta(&baseline->count, totals.count, UINT64_MAX),
        clock_ticks_to_ns(self_ticks),
        clock_ticks_to_ns(ticks - self_ticks),
        clock_ticks_to_ns(
            take_delta(&baseline->sampled_api_ticks, totals.sampled_api_ticks, UINT64_MAX)),
    };
}

void zone_records_send_sums_locked(struct thread *thread)
{
    struct zone_tree *tree = zone_tree_of(thread);
    if (!tree)
        return;
    static struct user_zone_sums_record record;
    record.thread = thread->id;
    struct open_zone open = read_open_zone(thread, tree);
    uint32_t last = announce_locked(thread, tree);

    uint64_t count = 0;
    for (uint32_t id = 1; id <= last; id++) {
        struct user_zone_sum sum =
            advance(&tree->recorded[id], id == open.node ? open.totals : read_node(tree, id), id);
        count += sum.count;
        if (sum.count || sum.self_ns || sum.api_ns || sum.sampled_api_ns)
            record.sums[record.sum_count++] = sum;
        if (record.sum_count == USER_ZONE_MAX_SUMS || (id == last && record.sum_count > 0)) {
            record_queue_send(RECORD_USER_ZONE_SUMS, user_zone_sums_record_code, &record);
            record.sum_count = 0;
        }
    }
    self_stats_add_cost(COST_HOOKS,
                        (uint64_t)((double)count * (call_timer_cost_ns(false) + NODE_COST_NS)));
}

void zone_records_send_sums(struct thread *thread)
{
    zone_warnings_send();
    if (!zone_tree_of(thread))
        return;
    threads_lock();
    zone_records_send_sums_locked(thread);
    threads_unlock();
}

void zone_records_send_long_runs(struct thread *thread)
{
    struct zone_tree *tree = zone_tree_of(thread);
    if (!tree)
        return;
    uint32_t read = atomic_load_explicit(&tree->long_runs_read, memory_order_relaxed);
    uint32_t written = atomic_load_explicit(&tree->long_runs_written, memory_order_acquire);
    if (read == written)
        return;
    threads_lock();
    announce_locked(thread, tree);
    threads_unlock();

    /* One reading of both clocks for all, so that inner runs stay inside the outer ones. */
    uint64_t now_ticks = clock_ticks(), now_ns = clock_now_ns();
    for (; read != written; read++) {
        const struct zone_long_run *run = &tree->long_runs[read % ZONE_TREE_LONG_RUN_SLOTS];
        uint64_t age_ns = clock_ticks_to_ns(subtract_or_zero(now_ticks, run->start_ticks));
        struct long_user_zone_record record = {thread->id, run->node, run->frame,
                                               subtract_or_zero(now_ns, age_ns),
                                               clock_ticks_to_ns(run->ticks)};
        record_queue_send(RECORD_LONG_USER_ZONE, long_user_zone_record_code, &record);
    }
    atomic_store_explicit(&tree->long_runs_read, read, memory_order_release);
}

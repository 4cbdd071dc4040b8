#include "runtime/process/self_stats.h"

#include <stdatomic.h>

#include "runtime/process/record_queue.h"

static _Atomic uint64_t drops[DROP_KIND_COUNT];
static _Atomic uint64_t costs[COST_KIND_COUNT];

void self_stats_add_drops(enum drop_kind kind, uint64_t count)
{
    if (count)
        atomic_fetch_add_explicit(&drops[kind], count, memory_order_relaxed);
}

void self_stats_add_cost(enum cost_kind kind, uint64_t ns)
{
    atomic_fetch_add_explicit(&costs[kind], ns, memory_order_relaxed);
}

static void send_all(enum record_kind record_kind, _Atomic uint64_t *amounts, uint32_t count,
                     uint64_t now_ns)
{
    for (uint32_t kind = 0; kind < count; kind++) {
        struct self_stat_record record = {
            now_ns, kind, atomic_load_explicit(&amounts[kind], memory_order_relaxed)};
        if (record.amount &&
            record_queue_send_definition(record_kind, self_stat_record_code, &record))
            atomic_fetch_sub_explicit(&amounts[kind], record.amount, memory_order_relaxed);
    }
}

void self_stats_send(uint64_t now_ns)
{
    self_stats_add_drops(DROP_RECORDS, record_queue_take_dropped());
    send_all(RECORD_DROP, drops, DROP_KIND_COUNT, now_ns);
    send_all(RECORD_COST, costs, COST_KIND_COUNT, now_ns);
}

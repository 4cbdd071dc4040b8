#include "sampler/collect/sample_collector.h"

#include "common/os/clock.h"
#include "common/util/hash.h"
#include "sampler/collect/thread_reader.h"

enum {
    MIN_ROUND_US = 500,
    MAX_ROUND_US = 50000,
    STEADY_MS = 100,
    STEADY_ROUND_PERIODS = 3,
    STEADY_ROUND_US = 3000,
    REMINDER_S = 10,
};

bool sample_collector_init(struct sample_collector *collector, const struct sampler_host *host,
                           struct sample_queue *queue)
{
    struct sampling_context *context = &collector->context;
    context->host = host;
    context->symbolizer = symbolizer_create(host);
    context->queue = queue;
    context->period_ns = (uint64_t)((double)NS_PER_S / host->settings->sample_hz);
    context->round_ns =
        MIN(MAX(context->period_ns, MIN_ROUND_US * NS_PER_US), MAX_ROUND_US * NS_PER_US);
    module_map_init(&context->modules);
    thread_reader_init(host);
    return context->symbolizer &&
           thread_selection_init(&context->selection, host->settings->sample);
}

void sample_collector_start(struct sample_collector *collector)
{
    struct sampling_context *context = &collector->context;
    context->source = thread_sources_start(context->host, context->period_ns,
                                           context->selection.mode != SELECT_AUTO);
    collector->start_ns = os_monotonic_ns();
    context->host->send_definition(RECORD_SAMPLER, sampler_record_code,
                                   &(struct sampler_record){context->source, context->period_ns});
}

uint64_t sample_collector_round(struct sample_collector *collector)
{
    struct sampling_context *context = &collector->context;
    context->now_ns = os_monotonic_ns();
    if (thread_sources_check()) {
        ARRAY_FOR_EACH (thread, &collector->table.threads)
            thread_source_start_over(thread->source);
    }
    switch_budget_begin_round(&context->switch_budget, context->now_ns);
    module_map_set_time(&context->modules, context->now_ns);
    ARRAY_FOR_EACH (thread, &collector->table.threads)
        sampled_thread_poll(thread, context);
    thread_table_update(&collector->table, context);

    /* The program may be killed, and then there is no end at which to say it. */
    if (!collector->has_reminded && context->now_ns - collector->start_ns > REMINDER_S * NS_PER_S) {
        thread_table_report_unmatched(&collector->table, context, false);
        collector->has_reminded = true;
    }

    /* Waking up is most of the collector's cost, and only the edges of waits need the full rate. */
    uint64_t round_ns = context->round_ns;
    if (context->now_ns - context->changed_ns > STEADY_MS * NS_PER_MS)
        round_ns = MAX(round_ns,
                       MIN(STEADY_ROUND_PERIODS * context->period_ns, STEADY_ROUND_US * NS_PER_US));

    /* Uneven, so that the looks do not fall into step with the program. */
    collector->random = hash_bytes(HASH_SEED, &collector->random, sizeof collector->random);
    return context->now_ns + round_ns * 3 / 4 + (collector->random >> 16) % (round_ns / 2);
}

void sample_collector_stop(struct sample_collector *collector)
{
    struct sampling_context *context = &collector->context;
    context->now_ns = os_monotonic_ns();
    thread_table_report_unmatched(&collector->table, context, true);
    thread_table_finish(&collector->table, context);
}

void sample_collector_finish(struct sample_collector *collector)
{
    thread_selection_finish(&collector->context.selection);
    symbolizer_destroy(collector->context.symbolizer);
    module_map_finish(&collector->context.modules);
}

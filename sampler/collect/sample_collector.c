#include "sampler/collect/sample_collector.h"

#include "common/os/clock.h"
#include "sampler/collect/thread_reader.h"

enum {
    PAUSED_ROUND_MS = 100,
    REMINDER_S = 10,
};

static uint64_t full_period_ns(const struct settings *settings)
{
    return (uint64_t)((double)NS_PER_S / settings->sample_hz);
}

bool sample_collector_init(struct sample_collector *collector, const struct sampler_host *host,
                           struct sample_queue *queue)
{
    struct sampling_context *context = &collector->context;
    context->host = host;
    context->symbolizer = symbolizer_create(host);
    context->queue = queue;
    context->usual_period_ns =
        round_schedule_usual_period_ns(full_period_ns(host->settings), host->settings->flight);
    module_map_init(&context->modules);
    context->modules.is_thrifty = host->settings->flight;
    thread_reader_init(host);
    return context->symbolizer &&
           thread_selection_init(&context->selection, host->settings->sample);
}

void sample_collector_start(struct sample_collector *collector)
{
    struct sampling_context *context = &collector->context;
    const struct sampler_host *host = context->host;
    uint64_t period_ns = full_period_ns(host->settings);
    context->source = thread_sources_start(host, period_ns, context->selection.mode != SELECT_AUTO);
    round_schedule_init(&collector->schedule, period_ns, host->settings->flight, context->source);
    collector->start_ns = os_monotonic_ns();
    host->send_definition(RECORD_SAMPLER, sampler_record_code,
                          &(struct sampler_record){context->source, context->usual_period_ns});
}

static void poll_threads(struct sample_collector *collector)
{
    struct sampling_context *context = &collector->context;
    if (thread_sources_check()) {
        ARRAY_FOR_EACH (thread, &collector->table.threads)
            thread_source_start_over(thread->source);
    }
    switch_budget_begin_round(&context->switch_budget, context->now_ns, context->plan.is_slow);
    module_map_set_time(&context->modules, context->now_ns);
    thread_sources_set_period(context->plan.period_ns);
    context->was_crowded = false;
    context->mutex_owner = 0;
    ARRAY_FOR_EACH (thread, &collector->table.threads)
        sampled_thread_poll(thread, context);
    thread_table_update(&collector->table, context);
}

uint64_t sample_collector_round(struct sample_collector *collector)
{
    struct sampling_context *context = &collector->context;
    const struct sampler_host *host = context->host;
    struct frame_position position;
    position.frame = host->current_frame(&position.start_ns);
    position.start_ns += host->origin_ns;
    context->now_ns = os_monotonic_ns();

    bool was_paused = collector->is_paused;
    collector->is_paused = host->is_paused();
    if (collector->is_paused) {
        if (!was_paused)
            thread_table_pause(&collector->table, context);
        return context->now_ns + PAUSED_ROUND_MS * NS_PER_MS;
    }
    context->plan = round_schedule_begin(&collector->schedule, context->now_ns, position);
    poll_threads(collector);

    /* The program may be killed, and then there is no end at which to say it. */
    if (!collector->has_reminded && context->now_ns - collector->start_ns > REMINDER_S * NS_PER_S) {
        thread_table_report_unmatched(&collector->table, context, false);
        collector->has_reminded = true;
    }
    return round_schedule_end(&collector->schedule, context->was_crowded);
}

void sample_collector_stop(struct sample_collector *collector)
{
    struct sampling_context *context = &collector->context;
    context->now_ns = os_monotonic_ns();
    if (collector->table.last_id)
        thread_table_report_unmatched(&collector->table, context, true);
    thread_table_finish(&collector->table, context);
}

void sample_collector_finish(struct sample_collector *collector)
{
    thread_selection_finish(&collector->context.selection);
    symbolizer_destroy(collector->context.symbolizer);
    module_map_finish(&collector->context.modules);
}

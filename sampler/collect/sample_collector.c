#include "sampler/collect/sample_collector.h"

#include <sys/prctl.h>

#include "common/os/clock.h"
#include "common/util/hash.h"

enum {
    MIN_ROUND_US = 500,
    MAX_ROUND_US = 50000,
    CALM_MS = 100,
    CALM_ROUND_PERIODS = 3,
    CALM_ROUND_US = 3000,
    REMINDER_S = 10,
};

bool collector_init(struct collector *collector, const struct sampler_host *host,
                    struct sample_queue *queue)
{
    struct sampling *sampling = &collector->sampling;
    sampling->host = sampling->namer.host = host;
    sampling->queue = queue;
    sampling->period_ns = (uint64_t)((double)NS_PER_S / host->settings->sample_hz);
    sampling->round_ns =
        MIN(MAX(sampling->period_ns, MIN_ROUND_US * NS_PER_US), MAX_ROUND_US * NS_PER_US);
    sampling->stack_size = (size_t)host->settings->sample_stack_kb * 1024;
    module_map_init(&sampling->modules);
    task_files_init(&sampling->files, host->has_own_descriptors);
    return selection_init(&sampling->selection, host->settings->sample);
}

void collector_start(struct collector *collector)
{
    /* With slack the kernel would wake us together with the program's sleepers, never between. */
    prctl(PR_SET_TIMERSLACK, 1);

    struct sampling *sampling = &collector->sampling;
    source_choose(sampling);
    collector->start_ns = os_monotonic_ns();
    collector->fault_handlers = cpu_timer_fault_handlers();
    sampling->host->send_definition(
        RECORD_SAMPLER, sampler_record_code,
        &(struct sampler_record){sampling->source, sampling->period_ns});
}

/* A new fault handler often comes with a new signal stack, which may be too small for two. */
static void watch_signals(struct collector *collector)
{
    struct sampling *sampling = &collector->sampling;
    uintptr_t fault_handlers = cpu_timer_fault_handlers();
    sampling->owns_signal = timer_signal_is_installed();
    if (sampling->owns_signal && fault_handlers == collector->fault_handlers)
        return;

    if (!sampling->owns_signal)
        sampling->host->log_problem("the program has replaced the handler of SIGURG, so running "
                                    "threads are no longer sampled with timers");
    collector->fault_handlers = fault_handlers;
    ARRAY_FOR_EACH (target, &collector->census.targets) {
        if (target->source.timer.slot && cpu_timer_state(&target->source.timer) == TIMER_READY) {
            cpu_timer_start_over(&target->source.timer);
            target->source.asked_at_running_ns = 0;
        }
    }
}

uint64_t collector_round(struct collector *collector)
{
    struct sampling *sampling = &collector->sampling;
    sampling->now_ns = os_monotonic_ns();
    if (sampling->owns_signal)
        watch_signals(collector);
    module_map_set_time(&sampling->modules, sampling->now_ns);
    ARRAY_FOR_EACH (target, &collector->census.targets)
        target_poll(target, sampling);
    census_update(&collector->census, sampling);

    /* The program may be killed, and then there is no end at which to say it. */
    if (!collector->has_reminded &&
        sampling->now_ns - collector->start_ns > REMINDER_S * NS_PER_S) {
        census_report_unmatched(&collector->census, sampling, false);
        collector->has_reminded = true;
    }

    /* Waking up is most of the collector's cost, and only the edges of waits need the full rate. */
    uint64_t round_ns = sampling->round_ns;
    if (sampling->now_ns - sampling->changed_ns > CALM_MS * NS_PER_MS)
        round_ns =
            MAX(round_ns, MIN(CALM_ROUND_PERIODS * sampling->period_ns, CALM_ROUND_US * NS_PER_US));

    /* Uneven, so that the looks do not fall into step with the program. */
    collector->random = hash_bytes(HASH_SEED, &collector->random, sizeof collector->random);
    return sampling->now_ns + round_ns * 3 / 4 + (collector->random >> 16) % (round_ns / 2);
}

void collector_stop(struct collector *collector)
{
    struct sampling *sampling = &collector->sampling;
    sampling->now_ns = os_monotonic_ns();
    census_report_unmatched(&collector->census, sampling, true);
    census_finish(&collector->census, sampling);
}

void collector_finish(struct collector *collector)
{
    selection_finish(&collector->sampling.selection);
    namer_finish(&collector->sampling.namer);
    module_map_finish(&collector->sampling.modules);
}

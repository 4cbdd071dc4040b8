#include "sampler/live_stages.h"

#include "common/capture/records_sample.h"

enum {
    MAX_ENTRIES = 4096 /* threads that have ended never collect theirs */
};

void live_stages_init(struct live_stages *stages, const struct sampler_host *host)
{
    *stages = (struct live_stages){.lock = PTHREAD_MUTEX_INITIALIZER};
    char bytes[1024];
    struct text problem = TEXT_IN(bytes);
    const char *source = host->settings->stages;
    if (*source && !stage_rules_load(&stages->rules, source, &problem))
        host->log_problem("DRAWPROF_STAGES: %s; going on without stage rules", bytes);

    ARRAY_FOR_EACH (rule, &stages->rules.rules) {
        struct stage_rule_record record = {string_set_get(&stages->rules.stages, rule->stage),
                                           rule->pattern};
        host->send_definition(RECORD_STAGE_RULE, stage_rule_record_code, &record);
    }
}

static uint64_t key_of(pid_t tid, uint32_t stage)
{
    return (uint64_t)tid << 32 | stage;
}

void live_stages_add(struct live_stages *stages, pid_t tid, uint32_t stage, uint64_t ns)
{
    pthread_mutex_lock(&stages->lock);
    if (stages->ns_by_thread_and_stage.count > MAX_ENTRIES)
        map_clear(&stages->ns_by_thread_and_stage);
    uint64_t *sum_ns = map_insert(&stages->ns_by_thread_and_stage, key_of(tid, stage));
    if (sum_ns)
        *sum_ns += ns;
    pthread_mutex_unlock(&stages->lock);
}

size_t live_stages_take(struct live_stages *stages, pid_t tid, struct sampled_stage *taken,
                        size_t capacity)
{
    size_t count = 0;
    pthread_mutex_lock(&stages->lock);
    for (uint32_t stage = 1; stage <= stage_rules_stage_count(&stages->rules); stage++) {
        const uint64_t *ns = map_find(&stages->ns_by_thread_and_stage, key_of(tid, stage));
        if (ns && count < capacity)
            taken[count++] =
                (struct sampled_stage){string_set_get(&stages->rules.stages, stage), *ns};
        map_remove(&stages->ns_by_thread_and_stage, key_of(tid, stage));
    }
    pthread_mutex_unlock(&stages->lock);
    return count;
}

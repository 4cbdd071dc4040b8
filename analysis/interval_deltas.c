#include "analysis/interval_deltas.h"

#include "analysis/model/checked_alloc.h"
#include "analysis/model/recent_samples.h"

static uint64_t key_of(enum ledger_kind kind, size_t place, size_t thread)
{
    return ((uint64_t)thread * LEDGER_KIND_COUNT + kind) << 32 | place;
}

const struct ledger_account *ledger_find(const struct ledger *ledger, enum ledger_kind kind,
                                         size_t place, size_t thread)
{
    const uint64_t *found = map_find(&ledger->accounts_by_key, key_of(kind, place, thread));
    return found ? &ledger->accounts.items[*found - 1] : NULL;
}

static uint32_t find_account(struct ledger *ledger, enum ledger_kind kind, size_t place,
                             size_t thread)
{
    return (uint32_t)PLACE_OF(&ledger->accounts_by_key, key_of(kind, place, thread),
                              &ledger->accounts,
                              (struct ledger_account){kind, (uint32_t)place, (uint32_t)thread});
}

static void add_gain(struct ledger *ledger, uint32_t account, uint64_t count, uint64_t ns)
{
    ledger->accounts.items[account].count += count;
    ledger->accounts.items[account].ns += ns;
    if (count || ns)
        MUST(ARRAY_PUSH(&ledger->gains, (struct ledger_gain){account, count, ms_of(ns)}));
}

static void set_total(struct ledger *ledger, enum ledger_kind kind, size_t place, size_t thread,
                      uint64_t count, uint64_t ns)
{
    if ((count == 0 && ns == 0) || ns == NOT_MEASURED)
        return;
    uint32_t account = find_account(ledger, kind, place, thread);
    const struct ledger_account *before = &ledger->accounts.items[account];
    add_gain(ledger, account, subtract_or_zero(count, before->count),
             subtract_or_zero(ns, before->ns));
}

static void advance_cpu(struct ledger *ledger, struct cpu_profile *cpu)
{
    ARRAY_FOR_EACH (thread, &cpu->changed_threads.places) {
        const struct thread_sum *total = &cpu->threads.items[*thread].total;
        set_total(ledger, LEDGER_RUNNING, 0, *thread, 0, total->time.running_ns);
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            set_total(ledger, LEDGER_STAGE, stage, *thread, total->stages[stage].count,
                      total->stages[stage].self_ns);
    }
    change_list_clear(&cpu->changed_threads);

    ARRAY_FOR_EACH (place, &cpu->changed_commands.places) {
        const struct call_sum *sum = &cpu->commands.items[*place].sum;
        set_total(ledger, LEDGER_CALL, *place, 0, sum->count, sum->self_ns);
    }
    change_list_clear(&cpu->changed_commands);
}

static void advance_zones(struct ledger *ledger, struct zone_profile *zones)
{
    ARRAY_FOR_EACH (place, &zones->changed_nodes.places) {
        const struct zone_node *node = &zones->nodes.items[*place];
        set_total(ledger, LEDGER_ZONE, *place, 0, node->count,
                  subtract_or_zero(node->innermost_ns, node->exact_api_ns + node->sampled_api_ns));
    }
    change_list_clear(&zones->changed_nodes);
}

static void advance_gpu(struct ledger *ledger, struct gpu_profile *gpu, struct gpu_detail *detail)
{
    ARRAY_FOR_EACH (place, &gpu->changed_passes.places) {
        const struct spread *ms = &gpu->passes.items[*place].ms;
        set_total(ledger, LEDGER_PASS, *place, 0, ms->count, whole_number_of(ms->sum * NS_PER_MS));
    }
    change_list_clear(&gpu->changed_passes);

    ARRAY_FOR_EACH (place, &detail->changed_pipelines.places) {
        const struct pipeline *pipeline = &detail->pipelines.items[*place];
        set_total(ledger, LEDGER_PIPELINE, *place, 0, pipeline->draws, pipeline->ns);
    }
    change_list_clear(&detail->changed_pipelines);
}

/* From the latest samples, since a walk over the whole tree would cost more with every period. */
static void advance_functions(struct ledger *ledger, const struct recent_samples *recent)
{
    struct map new_us = {0};
    for (uint64_t i = MAX(ledger->samples_seen, recent_samples_oldest(recent)); i < recent->count;
         i++) {
        const struct recent_sample *sample = recent_samples_get(recent, i);
        const struct tree_node *node = &recent->tree->nodes.items[sample->node];
        if (i == 0)
            ledger->sampled_from_ns = recent_sample_start_us(sample) * NS_PER_US;
        if (!sample->blocked && node->function)
            *MUST(map_insert(&new_us, (uint64_t)node->thread << 32 | node->function)) +=
                sample->weight_us;
    }
    ledger->samples_seen = recent->count;
    ledger->sampled_until_ns = recent->latest_us * NS_PER_US;

    MAP_FOR_EACH (entry, &new_us)
        add_gain(ledger,
                 find_account(ledger, LEDGER_FUNCTION, (uint32_t)entry->key, entry->key >> 32), 0,
                 entry->value * NS_PER_US);
    map_finish(&new_us);
}

void ledger_advance(struct ledger *ledger, struct profile *profile)
{
    advance_cpu(ledger, &profile->cpu);
    advance_zones(ledger, &profile->zones);
    advance_gpu(ledger, &profile->gpu, &profile->detail);
    advance_functions(ledger, samples_recent(profile->samples));
}

void ledger_finish(struct ledger *ledger)
{
    ARRAY_FINISH(&ledger->accounts);
    ARRAY_FINISH(&ledger->gains);
    map_finish(&ledger->accounts_by_key);
}

struct ledger_names ledger_names_of(const struct ledger_account *account,
                                    const struct profile *profile)
{
    struct ledger_names names = {"", "", ""};
    const struct call_tree *tree = samples_tree(profile->samples);
    uint32_t place = account->place;
    switch (account->kind) {
    case LEDGER_STAGE:
    case LEDGER_RUNNING:
        names.name = account->kind == LEDGER_STAGE ? stage_name(place) : "running";
        names.thread = profile->cpu.threads.items[account->thread].name;
        break;
    case LEDGER_ZONE:
        names.name = profile->zones.nodes.items[place].name;
        break;
    case LEDGER_CALL:
        names.name = profile->cpu.commands.items[place].name;
        break;
    case LEDGER_PASS:
        names.name = run_info_name(&profile->run, profile->gpu.passes.items[place].label);
        break;
    case LEDGER_PIPELINE:
        names.name = profile->detail.pipelines.items[place].label;
        break;
    default:
        names.name = tree->functions.items[place].name;
        names.thread = tree->threads.items[account->thread].name;
        if (tree->functions.items[place].module)
            names.module = tree->modules.items[tree->functions.items[place].module].name;
    }
    return names;
}

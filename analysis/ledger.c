#include "analysis/ledger.h"

#include "analysis/must.h"
#include "analysis/sample_spans.h"

static uint32_t find_account(struct ledger *ledger, enum ledger_kind kind, size_t place,
                             size_t thread)
{
    uint64_t key = ((uint64_t)thread * LEDGER_KIND_COUNT + kind) << 32 | place;
    return (uint32_t)PLACE_OF(&ledger->accounts_by_key, key, &ledger->accounts,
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

static void advance_cpu(struct ledger *ledger, const struct cpu_profile *cpu)
{
    for (size_t thread = 0; thread < cpu->threads.count; thread++) {
        const struct thread_sum *total = &cpu->threads.items[thread].total;
        set_total(ledger, LEDGER_RUNNING, 0, thread, 0, total->time.running_ns);
        for (int stage = 0; stage < STAGE_COUNT; stage++)
            set_total(ledger, LEDGER_STAGE, stage, thread, total->stages[stage].count,
                      total->stages[stage].self_ns);
    }
    for (size_t i = 0; i < cpu->commands.count; i++)
        set_total(ledger, LEDGER_CALL, i, 0, cpu->commands.items[i].sum.count,
                  cpu->commands.items[i].sum.self_ns);
}

static void advance_zones(struct ledger *ledger, const struct zone_profile *zones)
{
    for (size_t i = 0; i < zones->nodes.count; i++) {
        const struct zone_node *node = &zones->nodes.items[i];
        set_total(ledger, LEDGER_ZONE, i, 0, node->count,
                  subtract_or_zero(node->innermost_ns, node->exact_api_ns + node->sampled_api_ns));
    }
}

static void advance_gpu(struct ledger *ledger, const struct profile *profile)
{
    for (size_t i = 0; i < profile->gpu.passes.count; i++) {
        const struct spread *ms = &profile->gpu.passes.items[i].ms;
        set_total(ledger, LEDGER_PASS, i, 0, ms->count, (uint64_t)MIN(ms->sum * NS_PER_MS, 1e19));
    }
    for (size_t i = 0; i < profile->detail.pipelines.count; i++)
        set_total(ledger, LEDGER_PIPELINE, i, 0, profile->detail.pipelines.items[i].draws,
                  profile->detail.pipelines.items[i].ns);
}

/* From the latest samples, since a walk over the whole tree would cost more with every period. */
static void advance_functions(struct ledger *ledger, const struct sample_spans *spans)
{
    uint64_t oldest = subtract_or_zero(spans->recent_count, RECENT_SAMPLES);
    for (uint64_t i = MAX(ledger->samples_seen, oldest); i < spans->recent_count; i++) {
        const struct recent_sample *sample = &spans->recent[i % RECENT_SAMPLES];
        const struct tree_node *node = &spans->tree->nodes.items[sample->node];
        uint64_t key = (uint64_t)node->thread << 32 | node->function;
        if (i == 0)
            ledger->sampled_from_ns =
                subtract_or_zero(sample->time_us, sample->weight_us) * NS_PER_US;
        if (!sample->blocked && node->function)
            *MUST(map_insert(&ledger->new_function_us, key)) += sample->weight_us;
    }
    ledger->samples_seen = spans->recent_count;
    ledger->sampled_until_ns = spans->latest_us * NS_PER_US;

    MAP_FOR_EACH (entry, &ledger->new_function_us)
        add_gain(ledger,
                 find_account(ledger, LEDGER_FUNCTION, (uint32_t)entry->key, entry->key >> 32), 0,
                 entry->value * NS_PER_US);
    map_clear(&ledger->new_function_us);
}

void ledger_advance(struct ledger *ledger, const struct profile *profile)
{
    advance_cpu(ledger, &profile->cpu);
    advance_zones(ledger, &profile->zones);
    advance_gpu(ledger, profile);
    advance_functions(ledger, samples_spans(profile->samples));
}

void ledger_finish(struct ledger *ledger)
{
    ARRAY_FINISH(&ledger->accounts);
    ARRAY_FINISH(&ledger->gains);
    map_finish(&ledger->accounts_by_key);
    map_finish(&ledger->new_function_us);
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

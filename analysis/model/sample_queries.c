/* The questions of samples.h. */
#include "analysis/model/samples.h"
#include "analysis/model/samples_state.h"
#include "analysis/model/units.h"
#include "common/symbols/debug_symbols.h"
#include "common/util/checked_alloc.h"

enum {
    BUSY_MS = 50 /* a thread that ran for less is not worth a mention */
};

bool samples_ignored_debug_dir(const struct samples *samples)
{
    return debug_symbols_ignored_folder(samples->debug_symbols) != NULL;
}

const char *samples_debug_problem(const struct samples *samples, uint32_t module)
{
    return debug_symbols_problem(samples->debug_symbols, module);
}

const struct call_tree *samples_tree(const struct samples *samples)
{
    return &samples->tree;
}

const struct address_stacks *samples_address_stacks(const struct samples *samples)
{
    return &samples->address_stacks;
}

const struct stack_decoder *samples_decoder(const struct samples *samples)
{
    return &samples->decoder;
}

struct debug_symbols *samples_debug_symbols(const struct samples *samples)
{
    return samples->debug_symbols;
}

struct module_address samples_module_address(const struct samples *samples, uint32_t module,
                                             uint64_t offset)
{
    const struct tree_module *known = &samples->tree.modules.items[module];
    return (struct module_address){module, known->path, known->build_id, offset};
}

const struct recent_samples *samples_recent(const struct samples *samples)
{
    return &samples->recent;
}

static int compare_unsampled(const void *left, const void *right)
{
    const struct unsampled_thread *a = left, *b = right;
    return COMPARE(b->running_ns, a->running_ns);
}

struct sample_summary samples_summary(struct samples *samples)
{
    struct sample_summary summary = samples->summary;
    if (!summary.has_run)
        return summary;
    summary.source = samples->sampler.source;
    summary.asked_hz = (double)NS_PER_S / (double)samples->sampler.period_ns;
    summary.lost =
        samples->dropped + summary.us[SAMPLE_MISSED] * NS_PER_US / samples->sampler.period_ns;
    if (summary.counts[SAMPLE_RUNNING])
        summary.achieved_hz = 1e6 * (double)summary.counts[SAMPLE_RUNNING] /
                              (double)(summary.us[SAMPLE_RUNNING] + summary.us[SAMPLE_MISSED]);

    samples->busy_unsampled.count = 0;
    ARRAY_FOR_EACH (thread, &samples->unsampled) {
        if (thread->running_ns >= BUSY_MS * NS_PER_MS)
            CHECK_ALLOC(ARRAY_PUSH(&samples->busy_unsampled, *thread));
    }
    ARRAY_SORT(&samples->busy_unsampled, compare_unsampled);
    summary.unsampled = samples->busy_unsampled.items;
    summary.unsampled_count = samples->busy_unsampled.count;
    return summary;
}

struct stack_quality samples_stack_quality(const struct samples *samples, uint32_t thread)
{
    return thread < samples->qualities.count ? samples->qualities.items[thread]
                                             : (struct stack_quality){0};
}

static int compare_addresses(const void *left, const void *right)
{
    const struct hot_address *a = left, *b = right;
    return a->running_us != b->running_us ? COMPARE(b->running_us, a->running_us)
                                          : COMPARE(a->offset, b->offset);
}

struct hot_addresses samples_hottest_addresses(const struct samples *samples, size_t limit)
{
    const uint32_t *functions = samples->decoder.address_functions.items;
    struct hot_addresses hottest = {0};
    ARRAY_FOR_EACH (address, &samples->decoder.addresses) {
        uint32_t innermost = functions[address->first_function + address->function_count - 1];
        if (address->running_us)
            CHECK_ALLOC(
                ARRAY_PUSH(&hottest.addresses,
                           (struct hot_address){address->module, address->offset, innermost,
                                                address->function_count - 1, address->running_us}));
    }
    ARRAY_SORT(&hottest.addresses, compare_addresses);
    hottest.addresses.count = MIN(hottest.addresses.count, limit);
    ARRAY_FOR_EACH (hot, &hottest.addresses) {
        struct module_address address = samples_module_address(samples, hot->module, hot->offset);
        hot->at = debug_symbols_line(samples->debug_symbols, &address, hot->depth);
    }
    return hottest;
}

static int compare_stages(const void *left, const void *right)
{
    const struct rule_stage_time *a = left, *b = right;
    return COMPARE(b->ns, a->ns);
}

bool samples_drivers_thread(const struct samples *samples, size_t index, uint32_t *tid)
{
    if (index >= samples->drivers_tids.count)
        return false;
    *tid = samples->drivers_tids.items[index];
    return true;
}

struct sampled_blocks samples_blocks(const struct samples *samples, uint32_t tid,
                                     const struct time_range *range)
{
    const struct rule_times *times = &samples->blocked_times;
    return (struct sampled_blocks){rule_times_ns(times, tid, BLOCKED_IN_APP, range),
                                   rule_times_ns(times, tid, BLOCKED_IN_CALLS, range)};
}

const struct rule_times *samples_rule_times(const struct samples *samples)
{
    return &samples->rule_times;
}

const struct rule_times *samples_blocked_times(const struct samples *samples)
{
    return &samples->blocked_times;
}

const char *samples_claim_name(const struct samples *samples, uint32_t claim)
{
    return claim == MAX_CLAIMS ? UNWRAPPED_NAME
                               : string_set_get(&samples->tree.rules->stages, claim);
}

/* Returns its time. */
static uint64_t add_claim(struct rule_claims *claims, const struct rule_times *times, uint32_t tid,
                          const struct time_range *range, uint32_t stage, const char *name)
{
    uint64_t running_ns = rule_times_ns(times, tid, rule_part(stage, false), range);
    uint64_t ns = running_ns + rule_times_ns(times, tid, rule_part(stage, true), range);
    if (ns)
        claims->items[claims->count++] = (struct rule_stage_time){name, ns, running_ns};
    return ns;
}

struct rule_claims samples_rule_claims(const struct samples *samples, uint32_t tid,
                                       const struct time_range *range, uint64_t app_ns)
{
    const struct rule_times *times = &samples->rule_times;
    struct rule_claims claims = {0};
    uint64_t claimed_ns = 0;
    for (uint32_t i = 1; i <= stage_rules_stage_count(samples->tree.rules) && app_ns; i++)
        claimed_ns += add_claim(&claims, times, tid, range, i, samples_claim_name(samples, i));
    if (samples->finds_unwrapped && app_ns)
        claimed_ns += add_claim(&claims, times, tid, range, MAX_CLAIMS, UNWRAPPED_NAME);

    double share = claimed_ns > app_ns ? (double)app_ns / (double)claimed_ns : 1;
    ARRAY_FOR_EACH (claim, &claims) {
        claim->ns = whole_number_of((double)claim->ns * share);
        claim->running_ns = whole_number_of((double)claim->running_ns * share);
    }
    claims.rest_running_ns = MIN(rule_times_ns(times, tid, rule_part(0, false), range),
                                 subtract_or_zero(app_ns, claimed_ns));
    array_sort(claims.items, claims.count, sizeof *claims.items, compare_stages);
    return claims;
}

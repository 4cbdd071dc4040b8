#include "analysis/wording/sample_warnings.h"

#include <inttypes.h>

#include "analysis/wording/missing_names.h"
#include "analysis/wording/rule_text.h"
#include "analysis/wording/warnings.h"
#include "common/symbols/module_names.h"
#include "common/util/text.h"

enum {
    MAX_LISTED_THREADS = 4,
    NOTABLE_LOSS_PERCENT = 1,
};

static const struct {
    const char *name;
    const char *advice;
} reasons[UNSAMPLED_REASON_COUNT] = {
    [UNSAMPLED_NOT_CHOSEN] = {"not-chosen", "add their names to --sample, or use --sample all"},
    [UNSAMPLED_NEEDS_SIGNAL] = {"needs-signal",
                                "without perf a thread outside the API is sampled only if --sample "
                                "names it; or set kernel.perf_event_paranoid to 2"},
    [UNSAMPLED_BLOCKS_SIGNAL] = {"blocks-signal",
                                 "they block the timer's signal, so they need perf "
                                 "(kernel.perf_event_paranoid at 2)"},
    [UNSAMPLED_SMALL_SIGNAL_STACK] =
        {"small-signal-stack", "their signal stack may be too small for a timer's signal, so "
                               "they need perf (kernel.perf_event_paranoid at 2)"},
    [UNSAMPLED_NO_RESOURCES] = {"no-resources",
                                "no perf ring or timer was left for them; choose fewer threads "
                                "with --sample"},
    [UNSAMPLED_CANNOT_SUSPEND] = {"cannot-suspend",
                                  "the program, or a security product, lets nothing suspend them"},
};

const char *unsampled_reason_name(enum unsampled_reason reason)
{
    return reasons[reason].name;
}

/* A thread may be sampled for a part of the run, and then stands in the table of functions. */
static bool has_running_samples(const struct call_tree *tree, uint32_t tid)
{
    ARRAY_FOR_EACH (node, &tree->nodes) {
        if (node->all.running_us && tree->threads.items[node->thread].tid == tid)
            return true;
    }
    return false;
}

static void warn_of_unsampled(struct string_set *warnings, const struct call_tree *tree,
                              const struct sample_summary *summary, enum unsampled_reason reason)
{
    char buffer[512];
    struct text list = TEXT_IN(buffer);
    size_t count = 0;
    for (size_t i = 0; i < summary->unsampled_count; i++) {
        const struct unsampled_thread *thread = &summary->unsampled[i];
        if (thread->reason == reason && count++ < MAX_LISTED_THREADS)
            text_append(
                &list,
                has_running_samples(tree, thread->tid) ? "%s%s (only for %.0f ms of its time)"
                                                       : "%s%s (%.0f ms)",
                count > 1 ? ", " : "", thread->name, (double)thread->running_ns / NS_PER_MS);
    }
    if (count > MAX_LISTED_THREADS)
        text_append(&list, " and %zu more", count - MAX_LISTED_THREADS);
    if (count)
        warnings_add(warnings, "Busy threads were not sampled: %s; %s.", buffer,
                     reasons[reason].advice);
}

static void warn_of_missing_names(struct string_set *warnings, const struct samples *samples)
{
    const struct call_tree *tree = samples_tree(samples);
    uint32_t module = missing_names_in_program(tree);
    for (uint32_t i = 1; i < tree->modules.count; i++) {
        const char *name = tree->modules.items[i].name;
        const char *problem = samples_debug_problem(samples, i);
        if (problem && !module_is_system(name)) {
            warnings_add(warnings, "Names or source lines of %s are missing: %s.", name, problem);
            module = i == module ? 0 : module;
            break;
        }
    }
    char buffer[1024];
    struct text advice = TEXT_IN(buffer);
    if (module && missing_names_advise(&advice, &tree->modules.items[module]))
        warnings_add(warnings, "%s", buffer);
}

void warnings_about_samples(struct string_set *warnings, struct samples *samples,
                            const char *debug_dir)
{
    struct sample_summary summary = samples_summary(samples);
    const struct call_tree *tree = samples_tree(samples);
    for (int reason = 0; reason < UNSAMPLED_REASON_COUNT; reason++)
        warn_of_unsampled(warnings, tree, &summary, reason);
    if (summary.unsampled_count == 0 &&
        summary.lost * 100 > NOTABLE_LOSS_PERCENT * summary.counts[SAMPLE_RUNNING])
        warnings_add(warnings,
                     "%" PRIu64 " stack samples were lost because the sampler fell behind; a lower "
                     "--sample-hz or --sample-stack-kb helps.",
                     summary.lost);
    if (tree->overflowed)
        warnings_add(warnings, "There are too many different stacks, so some end early; --from and "
                               "--to choose a shorter part.");
    warn_of_missing_names(warnings, samples);
    warnings_about_rules(warnings, samples);
    if (samples_ignored_debug_dir(samples))
        warnings_add(warnings, "No file under %s has symbols and the build id of sampled code.",
                     debug_dir);
}

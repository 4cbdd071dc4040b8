#include <inttypes.h>
#include <string.h>

#include "analysis/model/sample_sums.h"
#include "analysis/wording/missing_names.h"
#include "cli/report/text.h"
#include "cli/tables/ranking.h"
#include "cli/ui/format.h"
#include "common/stacks/function_times.h"
#include "common/stacks/tree_text.h"
#include "common/symbols/function_name.h"
#include "common/util/checked_alloc.h"

enum {
    FUNCTIONS_SHOWN = 4,
    WAITS_SHOWN = 2,
    WAIT_DEPTH = 3,
    NOTABLE_PERCENT = 5,
    WORTH_A_NAME_PERCENT = 1,
};

static struct formatted format_ms(uint64_t us)
{
    return format_figure((double)us / 1000);
}

const char *report_text_function_name(const struct tree_function *function,
                                      const struct printer *printer,
                                      char buffer[FUNCTION_NAME_SIZE])
{
    struct text name = text_in(buffer, FUNCTION_NAME_SIZE);
    function_name_shorten(&name, function->name);
    return printer->everything ? function->name : buffer;
}

/* An unnamed function's name already says it. */
static const char *shown_module(const struct call_tree *tree, const struct tree_function *function)
{
    return function->kind == FUNCTION_NAMED ? tree->modules.items[function->module].name : "";
}

/* A warning has already said it of the program's own code. */
static void print_names_advice(const struct call_tree *tree, const struct function_times *times,
                               struct printer *printer)
{
    uint64_t running_us = 0;
    ARRAY_FOR_EACH (row, &times->rows)
        running_us += row->self.running_us;
    uint32_t warned_of = missing_names_in_program(tree);
    for (size_t i = 0; i < MIN(times->rows.count, FUNCTIONS_SHOWN); i++) {
        const struct function_time *row = &times->rows.items[i];
        if (row->self.running_us * 100 <= WORTH_A_NAME_PERCENT * running_us)
            return;
        const struct tree_function *function = &tree->functions.items[row->function];
        char bytes[FUNCTION_NAME_SIZE];
        struct text advice = TEXT_IN(bytes);
        if (function->kind == FUNCTION_UNNAMED && function->module != warned_of &&
            missing_names_advise(&advice, &tree->modules.items[function->module])) {
            print_sentence(printer, "  > ", "%s", bytes);
            return;
        }
    }
}

static bool shows_kernel(const struct function_time *row, const struct printer *printer)
{
    return printer->everything && row->kernel_us > 0;
}

/* A software driver's threads are the GPU, and would fill the table. Returns whether it had any. */
static bool drop_software_driver(const struct profile *profile, struct function_times *times)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    struct map tids = {0};
    uint32_t tid;
    for (size_t i = 0; samples_drivers_thread(profile->samples, i, &tid); i++) {
        if (tid != profile->verdicts.run.tid)
            CHECK_ALLOC(map_insert(&tids, tid));
    }
    size_t kept = 0;
    bool has_dropped = false;
    ARRAY_FOR_EACH (row, &times->rows) {
        if (!map_find(&tids, tree->threads.items[row->thread].tid))
            times->rows.items[kept++] = *row;
        else
            has_dropped |= row->self.running_us > 0;
    }
    times->rows.count = kept;
    map_finish(&tids);
    return has_dropped;
}

static bool is_estimate(const struct function_time *row)
{
    return row->estimated_us * 100 > NOTABLE_PERCENT * row->kernel_us;
}

static void print_functions(const struct profile *profile, struct function_times times,
                            struct printer *printer)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    size_t count = 0;
    while (count < times.rows.count && times.rows.items[count].self.running_us)
        count++;

    size_t shown = printer_rows(printer, count, FUNCTIONS_SHOWN);
    bool has_kernel = false, has_estimate = false;
    for (size_t i = 0; i < shown; i++) {
        has_kernel |= shows_kernel(&times.rows.items[i], printer);
        has_estimate |=
            shows_kernel(&times.rows.items[i], printer) && is_estimate(&times.rows.items[i]);
    }

    struct text_table table = table_with("nnnrrr");
    if (count)
        TABLE_HEADING(&table, "running in", "module", "thread", "self ms", "with callees",
                      has_kernel ? "kernel" : "");
    for (size_t i = 0; i < shown; i++) {
        const struct function_time *row = &times.rows.items[i];
        const struct tree_function *function = &tree->functions.items[row->function];
        char buffer[FUNCTION_NAME_SIZE];
        TABLE_ROW(&table, report_text_function_name(function, printer, buffer),
                  shown_module(tree, function), profile_sampled_thread_label(profile, row->thread),
                  format_ms(row->self.running_us).text, format_ms(row->total.running_us).text,
                  shows_kernel(row, printer)
                      ? format_marked((double)row->kernel_us / 1000, is_estimate(row)).text
                      : "");
    }
    table_print(&table, printer);
    print_left_out(printer, count - shown, "functions");
    if (has_estimate)
        print_sentence(printer, "  ",
                       "~ estimated: the part of self in the kernel, which a callee may have "
                       "caused. It is exact with kernel.perf_event_paranoid at 1.");
    print_names_advice(tree, &times, printer);
}

/* Other threads mostly wait for work, which delays no frame. */
static struct map find_rendering_tids(const struct cpu_profile *cpu)
{
    struct map tids = {0};
    ARRAY_FOR_EACH (thread, &cpu->threads) {
        const struct call_sum *stages = thread->total.stages;
        if (stages[STAGE_DRAW].count || stages[STAGE_SUBMIT].count || stages[STAGE_PRESENT].count)
            CHECK_ALLOC(map_insert(&tids, thread->tid));
    }
    return tids;
}

static void print_waits(const struct profile *profile, struct printer *printer)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    struct map us_by_entry = {0}, rendering = find_rendering_tids(&profile->cpu);
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        if (node->all.blocked_us &&
            (printer->everything || map_find(&rendering, tree->threads.items[node->thread].tid)))
            *CHECK_ALLOC(map_insert(&us_by_entry, tree_text_wait_entry(tree, i))) +=
                node->all.blocked_us;
    }
    ranking order = {0};
    MAP_FOR_EACH (entry, &us_by_entry)
        ranking_add(&order, (size_t)entry->key, (double)entry->value);
    ranking_sort(&order);

    struct text_table table = table_with("nnr");
    if (order.count)
        TABLE_HEADING(&table, "blocked in", "thread", "ms");
    size_t shown = printer_rows(printer, order.count, WAITS_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        uint32_t node = (uint32_t)order.items[i].index;
        char buffer[FUNCTION_NAME_SIZE];
        struct text stack = TEXT_IN(buffer);
        tree_text_append_stack(&stack, tree, node, WAIT_DEPTH);
        TABLE_ROW(&table, buffer,
                  profile_sampled_thread_label(profile, tree->nodes.items[node].thread),
                  format_figure(order.items[i].figure / 1000).text);
    }
    table_print(&table, printer);
    print_left_out(printer, order.count - shown, "waits");
    ARRAY_FINISH(&order);
    map_finish(&us_by_entry);
    map_finish(&rendering);
}

static void append_shares(struct text *text, ranking *order, const struct profile *profile,
                          bool of_threads)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    double total = 0;
    ARRAY_FOR_EACH (ranked, order)
        total += ranked->figure;
    for (size_t i = 0; i < order->count; i++) {
        size_t index = order->items[i].index;
        if (order->items[i].figure > 0)
            text_append(text, "%s%s %s", i ? ", " : "",
                        of_threads ? profile_sampled_thread_label(profile, index)
                        : index    ? tree->modules.items[index].name
                                   : "kernel or not sampled",
                        format_percent(order->items[i].figure / total).text);
    }
    ARRAY_FINISH(order);
}

static void print_shares(const struct profile *profile, struct printer *printer)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    struct sample_sums sums;
    sample_sums_init(&sums, tree);
    ranking modules = rank_running(sums.modules, 0, tree->modules.count);
    ranking threads = rank_running(sums.threads, 1, tree->threads.count);
    sample_sums_finish(&sums);
    size_t busy_count = 0;
    ARRAY_FOR_EACH (thread, &threads)
        busy_count += thread->figure > 0;

    char module_bytes[2048], thread_bytes[2048];
    struct text by_module = TEXT_IN(module_bytes), by_thread = TEXT_IN(thread_bytes);
    append_shares(&by_module, &modules, profile, false);
    append_shares(&by_thread, &threads, profile, true);
    if (by_module.length && busy_count > 1)
        print_sentence(printer, "  ", "By thread: %s. By module: %s.", thread_bytes, module_bytes);
    else if (by_module.length)
        print_sentence(printer, "  ", "By module: %s.", module_bytes);
}

static void print_incomplete_stacks(const struct samples *samples, struct printer *printer)
{
    static const char *const causes[STACK_END_COUNT] = {
        [STACK_END_COPY] = "beyond the copy (--sample-stack-kb)",
        [STACK_END_JIT] = "in generated code",
        [STACK_END_NO_RULE] = "in code without unwind rules",
        [STACK_END_REGISTER] = "at a lost frame pointer",
        [STACK_END_NO_MODULE] = "outside any module",
        [STACK_END_DEPTH] = "at the limit of depth",
    };
    uint64_t ends[STACK_END_COUNT] = {0}, total = 0;
    for (uint32_t thread = 1; thread < samples_tree(samples)->threads.count; thread++) {
        struct stack_quality quality = samples_stack_quality(samples, thread);
        for (int end = 0; end < STACK_END_COUNT; end++) {
            ends[end] += quality.ends[SAMPLE_RUNNING][end];
            total += quality.ends[SAMPLE_RUNNING][end];
        }
    }
    for (int end = STACK_END_ROOT + 1; end < STACK_END_COUNT; end++) {
        if (ends[end] * 100 > (printer->everything ? 0 : NOTABLE_PERCENT * total))
            print_sentence(printer, "  ",
                           "%s of running stacks end %s, so their callers lack time.",
                           format_percent((double)ends[end] / (double)total).text, causes[end]);
    }
}

void report_text_samples(const struct profile *profile, struct printer *printer)
{
    static const char *const means[SOURCE_COUNT] = {"timers", "perf", "timers",
                                                    "suspending threads"};
    struct sample_summary summary = samples_summary(profile->samples);
    if (!summary.has_run)
        return;
    char bytes[256];
    struct text words = TEXT_IN(bytes);
    struct function_times times;
    CHECK_ALLOC(
        function_times_init(&times, samples_tree(profile->samples), &(struct tree_filter){0}));
    if (!printer->everything && gpu_is_software(&profile->gpu) &&
        drop_software_driver(profile, &times))
        text_append(&words, "sampled, without the software driver's threads");
    else if (summary.achieved_hz > 0)
        text_append(&words, "sampled at %s Hz by %s", format_count(summary.achieved_hz).text,
                    means[summary.source]);
    else
        text_append(&words, "no running thread was sampled");
    /* A loss that matters has a warning. */
    if (summary.lost && printer->everything)
        text_append(&words, "; %s samples lost", format_count((double)summary.lost).text);
    struct period run = period_of_run(profile);
    print_heading(printer, "Functions", "%s%s", bytes, report_text_scope(&run));

    print_functions(profile, times, printer);
    function_times_finish(&times);
    if (printer->everything || profile->verdicts.run.bound == BOUND_UNKNOWN)
        print_waits(profile, printer);
    if (printer->everything)
        print_shares(profile, printer);
    print_incomplete_stacks(profile->samples, printer);
}

void report_text_leaves(const struct profile *profile, size_t count, struct printer *printer)
{
    if (!samples_summary(profile->samples).has_run) {
        print_heading(printer, "Hottest addresses", "none: stacks were not sampled");
        return;
    }
    const struct call_tree *tree = samples_tree(profile->samples);
    struct hot_addresses hottest = samples_hottest_addresses(profile->samples, count);
    print_heading(printer, "Hottest addresses", "of running threads");
    struct text_table table = table_with("rRnl");
    bool has_lines = false;
    ARRAY_FOR_EACH (address, &hottest.addresses)
        has_lines |= address->at.file != NULL;
    TABLE_HEADING(&table, "ms", "address", "function", has_lines ? " line" : "");
    ARRAY_FOR_EACH (address, &hottest.addresses) {
        char location[FUNCTION_NAME_SIZE], buffer[FUNCTION_NAME_SIZE];
        snprintf(location, sizeof location, "%s+0x%" PRIx64,
                 tree->modules.items[address->module].name, address->offset);
        char line[PATH_MAX] = "";
        const char *file = address->at.file, *name = file;
        for (const char *slash; name && !printer->everything && (slash = strpbrk(name, "/\\"));)
            name = slash + 1;
        if (file)
            snprintf(line, sizeof line, " %s:%" PRIu32, name, address->at.line);
        TABLE_ROW(
            &table, format_ms(address->running_us).text, location,
            report_text_function_name(&tree->functions.items[address->function], printer, buffer),
            line);
    }
    table_print(&table, printer);
    ARRAY_FINISH(&hottest.addresses);
}

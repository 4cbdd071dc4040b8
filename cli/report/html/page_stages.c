/* The page's stages over time: a bin is a few frames, or a few windows where there are none. */
#include <stdlib.h>

#include "cli/report/html/page_data.h"
#include "cli/tables/ranking.h"
#include "cli/tables/stage_rows.h"
#include "common/util/checked_alloc.h"

enum {
    MAX_BINS = 1200,
    THREADS_SHOWN = 6,
};

struct bin {
    uint64_t start_ns, end_ns;
    struct thread_sum sum;
};

static struct bin bin_of_frames(const struct frame_table *table, uint32_t thread,
                                const uint32_t *is_asleep, size_t first, size_t end)
{
    const struct frame *frames = table->all.items + table->first, *last = &frames[end - 1];
    struct bin bin = {frame_start_ns(&frames[first]), last->end_ns, {thread}};
    struct thread_sum asleep = {0};
    for (size_t i = first; i < end; i++)
        asleep.time.wall_ns += is_asleep[table->first + i] * frames[i].duration_ns;
    thread_sum_add(&bin.sum, &asleep);
    for (size_t i = frames[first].first_thread; i < last->first_thread + last->thread_count; i++) {
        if (table->threads.items[i].thread != thread)
            continue;
        struct thread_sum part = thread_sum_of_frame(&table->threads.items[i]);
        thread_sum_add(&bin.sum, &part);
    }
    return bin;
}

static struct bin bin_of_windows(const struct cpu_profile *cpu, uint32_t thread, size_t first,
                                 size_t end)
{
    const struct window *windows = cpu->windows.items, *last = &windows[end - 1];
    struct bin bin = {windows[first].start_ns, last->end_ns, {thread}};
    for (size_t i = windows[first].first_thread; i < last->first_thread + last->thread_count; i++) {
        const struct thread_sum *sum = &cpu->window_threads.items[i];
        if (sum->thread == thread)
            thread_sum_add(&bin.sum, sum);
    }
    return bin;
}

/* A stage's column begins when it first has any time, with zeros before. */
static void put_share(json_t *columns, const char *stage, size_t index, double ms, double bin_ms)
{
    if (!(ms > 0 && bin_ms > 0))
        return;
    if (!json_object_get(columns, stage))
        json_put(columns, stage, json_array());
    json_t *column = json_object_get(columns, stage);
    while (json_array_size(column) < index)
        json_push(column, json_integer(0));
    json_push(column, json_integer((json_int_t)(MIN(ms / bin_ms, 1) * 10000 + 0.5)));
}

static uint32_t *find_sleep(const struct profile *profile, uint32_t thread)
{
    bool *is_wanted = CHECK_ALLOC(calloc(profile->cpu.threads.count, sizeof *is_wanted));
    is_wanted[thread] = true;
    uint32_t *is_asleep = frame_table_count_sleepers(&profile->frames, is_wanted);
    free(is_wanted);
    return is_asleep;
}

/* A bin ends at a gap. */
static size_t end_of_bin(const struct profile *profile, bool by_frames, size_t first, size_t latest)
{
    const struct window *windows = profile->cpu.windows.items;
    size_t end = first + 1, offset = profile->frames.first;
    while (end < latest &&
           (by_frames ? outline_same_part(&profile->outline, offset + first, offset + end)
                      : windows[end].start_ns == windows[end - 1].end_ns))
        end++;
    return end;
}

static json_t *thread_json(const struct profile *profile, uint32_t index)
{
    uint32_t *is_asleep = find_sleep(profile, index);
    const struct cpu_thread *thread = &profile->cpu.threads.items[index];
    bool by_frames = profile->frames.count > 1;
    uint64_t count = by_frames ? profile->frames.count : profile->cpu.windows.count;
    size_t bins = MIN(count, MAX_BINS);
    json_t *edges = json_array(), *columns = json_object(), *rule_columns = json_object();
    uint64_t last_ns = 0;
    for (size_t first = 0, end, planned = 1; first < count; first = end) {
        end = end_of_bin(profile, by_frames, first, count * planned / bins);
        planned += end == count * planned / bins;
        struct bin bin = by_frames ? bin_of_frames(&profile->frames, index, is_asleep, first, end)
                                   : bin_of_windows(&profile->cpu, index, first, end);
        if (first == 0 || time_range_overlap_ns(&profile->outline.gaps.time, last_ns, bin.start_ns))
            json_push(edges, json_seconds(bin.start_ns));
        size_t i = json_array_size(edges) - 1;
        json_push(edges, json_seconds(bin.end_ns));
        last_ns = bin.end_ns;

        double bin_ms = ms_of(bin.end_ns - bin.start_ns);
        struct period period = {profile, .start_ns = bin.start_ns, .end_ns = bin.end_ns};
        struct thread_times times = thread_times_of_sum(&period, &bin.sum);
        struct thread_stages rows = thread_stages_of(&period, &times);
        ARRAY_FOR_EACH (rule, &rows.rules)
            put_share(rule_columns, rule->name, i, rule->ms, bin_ms);
        ARRAY_FOR_EACH (row, &rows.stages) {
            struct app_rows parts = app_rows_of(row);
            ARRAY_FOR_EACH (part, &parts)
                put_share(columns, part->name, i, part->ms, bin_ms);
        }
    }
    free(is_asleep);
    return json_pack("{so so sb so so so}", "name", page_name(profile_thread_label(profile, index)),
                     "tid", json_count(thread->tid), "sampled", thread->total.time.light, "edges_s",
                     edges, "per_10000", columns, "rules_per_10000", rule_columns);
}

json_t *page_stages(const struct profile *profile)
{
    json_t *threads = json_array();
    ranking order = rank_threads(&profile->cpu, SCOPE_ALL);
    for (size_t i = 0; i < MIN(order.count, THREADS_SHOWN); i++)
        json_push(threads, thread_json(profile, (uint32_t)order.items[i].index));
    ARRAY_FINISH(&order);
    return threads;
}

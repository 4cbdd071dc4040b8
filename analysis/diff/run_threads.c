#include "analysis/diff/run_threads.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/checked_alloc.h"
#include "common/util/hash.h"

enum {
    RUN_COUNT = 2,
    LONGEST_THREAD_NAME = 15, /* that every system keeps whole */
};

/* A thread as the capture has it. */
struct source {
    struct run_thread thread;
    uint32_t index;
    size_t first_batch, end_batch; /* between which it was active */
    uint64_t role_us;
};

typedef ARRAY(struct source) source_list;

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, strlen(text) + 1);
}

static struct source *source_of_tid(struct run_threads *threads, source_list *sources, uint32_t tid,
                                    const char *name)
{
    return FIND_OR_ADD(&threads->sources_by_tid, tid, sources,
                       (struct source){{name, tid}, (uint32_t)sources->count});
}

static void mark_active(struct source *source, const struct batch_sums *sums)
{
    for (size_t i = 0; i < COST_BATCHES; i++) {
        if (sums->ms[i] == 0 && sums->counts[i] == 0)
            continue;
        source->first_batch = source->end_batch ? MIN(source->first_batch, i) : i;
        source->end_batch = MAX(source->end_batch, i + 1);
    }
}

/* The role of a thread that calls the API is whether it draws, submits and presents. */
static void add_callers(struct run_threads *threads, source_list *sources,
                        const struct cpu_profile *cpu, const struct run_sums *sums)
{
    ARRAY_FOR_EACH (thread, &cpu->threads) {
        struct source source = {{thread->name, thread->tid, true}, (uint32_t)sources->count};
        CHECK_ALLOC(ARRAY_PUSH(sources, source));
        *CHECK_ALLOC(map_insert(&threads->sources_by_tid, thread->tid)) = sources->count;
    }
    ARRAY_FOR_EACH (stage, &sums->stages.all) {
        struct source *source = CHECK_ALLOC(ARRAY_AT(sources, stage->thread));
        mark_active(source, &stage->sums);
        if (stage->index == STAGE_DRAW || stage->index == STAGE_SUBMIT ||
            stage->index == STAGE_PRESENT)
            source->thread.role |= UINT64_C(1) << stage->index;
    }
}

/* That of any other is the outermost function of its own, in the stacks with most of its time. */
static void find_start_functions(struct run_threads *threads, source_list *sources,
                                 const struct call_tree *tree)
{
    uint32_t *starts = CHECK_ALLOC(calloc(tree->nodes.count + 1, sizeof *starts));
    struct map us_by_start = {0};
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        starts[i] = starts[node->parent];
        if (!starts[i] && node->function && !call_tree_function_of(tree, i)->is_system)
            starts[i] = node->function;
        if (!starts[i] || node->all.running_us == 0)
            continue;
        uint64_t *us =
            CHECK_ALLOC(map_insert(&us_by_start, (uint64_t)node->thread << 32 | starts[i]));
        *us += node->all.running_us;
        const struct tree_thread *thread = &tree->threads.items[node->thread];
        struct source *source = source_of_tid(threads, sources, thread->tid, thread->name);
        if (!source->thread.calls_api && *us > source->role_us) {
            source->role_us = *us;
            source->thread.role = hash_text(HASH_SEED, tree->functions.items[starts[i]].name);
        }
    }
    map_finish(&us_by_start);
    free(starts);
}

static void add_others(struct run_threads *threads, source_list *sources,
                       const struct call_tree *tree, const struct run_sums *sums,
                       const struct unsampled_work *unsampled)
{
    ARRAY_FOR_EACH (running, &sums->running.all) {
        const struct tree_thread *thread = &tree->threads.items[running->thread];
        mark_active(source_of_tid(threads, sources, thread->tid, thread->name), &running->sums);
    }
    ARRAY_FOR_EACH (thread, &unsampled->threads) {
        struct batch_sums running = {0};
        unsampled_work_estimate(thread, &sums->batches, &running);
        mark_active(source_of_tid(threads, sources, thread->tid, thread->name), &running);
    }
    find_start_functions(threads, sources, tree);
}

static void mark_drivers_threads(const struct run_threads *threads, source_list *sources,
                                 const struct profile *profile)
{
    uint32_t tid;
    for (size_t i = 0; samples_drivers_thread(profile->samples, i, &tid); i++) {
        const uint64_t *index = map_find(&threads->sources_by_tid, tid);
        struct source *source = index ? CHECK_ALLOC(ARRAY_AT(sources, *index - 1)) : NULL;
        if (!source || source->thread.calls_api)
            continue;
        const char *name = source->thread.name;
        source->thread.is_drivers = true;
        source->thread.has_inherited_name =
            strcmp(thread_label(profile->model.labels, tid, name), name) != 0;
    }
}

static int compare_tids(const void *a, const void *b)
{
    const struct source *first = a, *second = b;
    return first->thread.tid != second->thread.tid ? COMPARE(first->thread.tid, second->thread.tid)
                                                   : COMPARE(first->index, second->index);
}

static bool is_name_of_program(const char *name, const char *program)
{
    size_t length = strlen(name);
    return length < LONGEST_THREAD_NAME ? strcmp(name, program) == 0
                                        : strncmp(name, program, length) == 0;
}

void run_threads_init(struct run_threads *threads, const struct profile *profile,
                      const struct run_sums *sums, const struct unsampled_work *unsampled)
{
    *threads = (struct run_threads){0};
    source_list sources = {0};
    add_callers(threads, &sources, &profile->cpu, sums);
    add_others(threads, &sources, samples_tree(profile->samples), sums, unsampled);
    mark_drivers_threads(threads, &sources, profile);
    ARRAY_SORT(&sources, compare_tids); /* the order in which they were made */

    struct map by_key = {0};
    ARRAY_FOR_EACH (source, &sources) {
        uint32_t *link = CHECK_ALLOC(ARRAY_AT(&threads->by_source, source->index));
        if (source->end_batch == 0)
            continue;
        struct run_thread thread = source->thread;
        thread.has_program_name = is_name_of_program(thread.name, run_info_program(&profile->run));
        uint64_t key = source->index;
        if (2 * (source->end_batch - source->first_batch) < sums->batches.count) {
            key = hash_text(HASH_SEED + (thread.is_drivers ? 2 : thread.calls_api), thread.name);
            thread.tid = 0;
            thread.role = UINT64_MAX;
        }
        *link = (uint32_t)INDEX_OF(&by_key, key, &threads->all, thread) + 1;
    }
    map_finish(&by_key);
    ARRAY_FINISH(&sources);
}

enum likeness {
    SAME_ROLE,
    SAME_USE_OF_API,
    SAME_NAME,
    LIKENESS_COUNT,
};

/* Two builds of a program often differ in their names, which unnamed threads inherit. */
static uint64_t key_of(const struct run_thread *thread, enum likeness likeness)
{
    uint64_t key = hash_text(HASH_SEED + thread->has_program_name,
                             thread->has_program_name ? "" : thread->name);
    if (likeness <= SAME_USE_OF_API)
        key = hash_text(key, thread->calls_api ? "calls" : "");
    return likeness == SAME_ROLE ? hash_bytes(key, &thread->role, sizeof thread->role) : key;
}

/* A key for the first, second and so on of the threads that are alike. */
static uint64_t next_key(struct map *counts, const struct run_thread *thread,
                         enum likeness likeness)
{
    uint64_t key = key_of(thread, likeness);
    uint64_t *count = CHECK_ALLOC(map_insert(counts, key));
    *count += 1;
    return hash_bytes(key, count, sizeof *count);
}

static void match_alike(struct run_threads *before, struct run_threads *after,
                        enum likeness likeness, bool *is_matched)
{
    struct map counts = {0}, pairs_by_key = {0};
    ARRAY_FOR_EACH (thread, &before->all) {
        if (!is_matched[thread->pair])
            *CHECK_ALLOC(map_insert(&pairs_by_key, next_key(&counts, thread, likeness))) =
                thread->pair;
    }
    map_clear(&counts);
    ARRAY_FOR_EACH (thread, &after->all) {
        const uint64_t *pair =
            thread->pair ? NULL : map_find(&pairs_by_key, next_key(&counts, thread, likeness));
        if (pair) {
            thread->pair = (uint32_t)*pair;
            is_matched[*pair] = true;
        }
    }
    map_finish(&counts);
    map_finish(&pairs_by_key);
}

/* The stacks of only one run may show that a thread is the driver's. */
static void name_drivers_threads(struct run_threads *const runs[RUN_COUNT])
{
    struct map inherited_by_pair = {0};
    for (size_t i = 0; i < RUN_COUNT; i++) {
        ARRAY_FOR_EACH (thread, &runs[i]->all) {
            if (thread->is_drivers)
                *CHECK_ALLOC(map_insert(&inherited_by_pair, thread->pair)) |=
                    thread->has_inherited_name;
        }
    }
    for (size_t i = 0; i < RUN_COUNT; i++) {
        ARRAY_FOR_EACH (thread, &runs[i]->all) {
            const uint64_t *inherited = map_find(&inherited_by_pair, thread->pair);
            thread->is_drivers = inherited != NULL;
            if (inherited && *inherited) {
                thread->name = "driver";
                thread->has_program_name = false;
            }
        }
    }
    map_finish(&inherited_by_pair);
}

static void number_namesakes(struct run_threads *const runs[RUN_COUNT])
{
    struct map counts = {0}, numbers = {0};
    for (size_t i = 0; i < RUN_COUNT; i++) {
        ARRAY_FOR_EACH (thread, &runs[i]->all) {
            uint64_t *number = CHECK_ALLOC(map_insert(&numbers, thread->pair));
            if (!*number)
                *number = ++*CHECK_ALLOC(map_insert(&counts, key_of(thread, SAME_NAME)));
            thread->number = (uint32_t)*number;
        }
    }
    for (size_t i = 0; i < RUN_COUNT; i++) {
        ARRAY_FOR_EACH (thread, &runs[i]->all) {
            if (*CHECK_ALLOC(map_insert(&counts, key_of(thread, SAME_NAME))) == 1)
                thread->number = 0;
        }
    }
    map_finish(&counts);
    map_finish(&numbers);
}

void run_threads_match(struct run_threads *before, struct run_threads *after)
{
    uint32_t pairs = 0;
    ARRAY_FOR_EACH (thread, &before->all)
        thread->pair = ++pairs;
    bool *is_matched = CHECK_ALLOC(calloc((size_t)pairs + 1, sizeof *is_matched));
    for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++)
        match_alike(before, after, likeness, is_matched);
    free(is_matched);
    ARRAY_FOR_EACH (thread, &after->all) {
        if (!thread->pair)
            thread->pair = ++pairs;
    }
    struct run_threads *const runs[RUN_COUNT] = {before, after};
    name_drivers_threads(runs);
    number_namesakes(runs);
}

void run_threads_finish(struct run_threads *threads)
{
    ARRAY_FINISH(&threads->all);
    ARRAY_FINISH(&threads->by_source);
    map_finish(&threads->sources_by_tid);
}

const struct run_thread *run_thread_of_caller(const struct run_threads *threads, uint32_t index)
{
    uint32_t link = threads->by_source.items[index];
    return link ? &threads->all.items[link - 1] : NULL;
}

const struct run_thread *run_thread_of_tid(const struct run_threads *threads, uint32_t tid)
{
    const uint64_t *source = map_find(&threads->sources_by_tid, tid);
    return source ? run_thread_of_caller(threads, (uint32_t)*source - 1) : NULL;
}

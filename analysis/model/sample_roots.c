#include "analysis/model/sample_roots.h"

/* NULL if it has a root of its own in the tree, or gets one at once. */
static struct brief_thread *as_brief(struct call_tree *tree, struct brief_threads *threads,
                                     uint32_t id)
{
    return tree->threads.count <= THREADS_WITHOUT_SHARING || call_tree_find_thread(tree, id)
               ? NULL
               : brief_threads_get(threads, id);
}

bool sample_roots_define(struct call_tree *tree, struct brief_threads *threads,
                         const struct sampled_thread_record *record)
{
    struct brief_thread *brief = as_brief(tree, threads, record->id);
    if (!brief)
        return call_tree_define_thread(tree, record) || tree->overflowed;
    brief_thread_define(brief, record->tid, record->name);
    brief->calls_api = record->calls_api;
    return true;
}

void sample_roots_choose(struct call_tree *tree, struct brief_threads *threads,
                         struct sample *sample)
{
    struct brief_thread *brief = as_brief(tree, threads, sample->thread);
    if (!brief)
        return;
    uint64_t ns = sample->weight_us * NS_PER_US;
    struct thread_use use = {TIME_OF_SAMPLES, ns, sample->state == SAMPLE_BLOCKED ? 0 : ns};
    struct sampled_thread_record root = {
        sample->thread, brief->tid, *brief->name ? brief->name : "(unnamed)", brief->calls_api};
    if (!brief_thread_outgrows(brief, use, tree->threads.count))
        root = (struct sampled_thread_record){SHARED_THREAD, 0, BRIEF_THREADS_NAME};
    if (!call_tree_find_thread(tree, root.id))
        call_tree_define_thread(tree, &root);
    sample->thread = root.id;
}

/* The page's flame graphs. The time of a branch that is left out stays with its caller. */
#include <stdlib.h>
#include <string.h>

#include "cli/report/html/page_data.h"
#include "cli/tables/ranking.h"
#include "common/util/checked_alloc.h"

enum {
    MAX_BYTES = 2000000,
    BYTES_OF_NODE = 26,
    BYTES_OF_NAME = 12, /* beside the name itself */
};

/* With all that it calls. */
struct branch {
    struct sampled_time all, stall;
    uint32_t number; /* on the page, from 1; 0 if it is left out */
};

static struct branch *sum_branches(const struct call_tree *tree)
{
    struct branch *branches = CHECK_ALLOC(calloc(tree->nodes.count + 1, sizeof *branches));
    for (size_t i = tree->nodes.count; i-- > 1;) {
        const struct tree_node *node = &tree->nodes.items[i];
        sampled_time_add(&branches[i].all, node->all);
        sampled_time_add(&branches[i].stall, node->stall);
        sampled_time_add(&branches[node->parent].all, branches[i].all);
        sampled_time_add(&branches[node->parent].stall, branches[i].stall);
    }
    return branches;
}

static double share_of(uint64_t part, uint64_t whole)
{
    return (double)part / (double)MAX(whole, 1);
}

/* The widest that it gets under any switch. It is never more than its caller's. */
static double weight_of(const struct branch *branch, const struct branch *whole)
{
    double all = MAX(share_of(sampled_time_us(branch->all), sampled_time_us(whole->all)),
                     share_of(branch->all.running_us, whole->all.running_us));
    return MAX(all, share_of(sampled_time_us(branch->stall), sampled_time_us(whole->stall)));
}

/* Marks the heaviest branches that fit, and returns how many do not. */
static size_t choose_branches(const struct call_tree *tree, struct branch *branches)
{
    ranking order = {0};
    for (size_t i = 1; i < tree->nodes.count; i++) {
        if (sampled_time_us(branches[i].all))
            ranking_add(&order, i, weight_of(&branches[i], &branches[0]));
    }
    ranking_sort(&order);

    bool *is_named = CHECK_ALLOC(calloc(tree->functions.count, sizeof *is_named));
    size_t kept = 0;
    for (size_t bytes = 0; kept < order.count && bytes < MAX_BYTES; kept++) {
        uint32_t function = tree->nodes.items[order.items[kept].index].function;
        if (function && !is_named[function])
            bytes +=
                strnlen(tree->functions.items[function].name, PAGE_LONGEST_NAME) + BYTES_OF_NAME;
        bytes += BYTES_OF_NODE;
        is_named[function] = true;
        branches[order.items[kept].index].number = 1;
    }
    size_t left_out = order.count - kept;
    free(is_named);
    ARRAY_FINISH(&order);
    return left_out;
}

/* The index in `labels` of a node's name and module. A thread's root has its tid for a module. */
static size_t label_of(const struct call_tree *tree, const struct tree_node *node, json_t *labels,
                       struct map *indices)
{
    uint64_t *index = CHECK_ALLOC(
        map_insert(indices, node->parent ? node->function : (uint64_t)node->thread << 32));
    if (*index)
        return (size_t)*index - 1;
    const struct tree_thread *thread = &tree->threads.items[node->thread];
    const struct tree_function *function = &tree->functions.items[node->function];
    json_push(labels,
              node->parent
                  ? json_pack("[oo]", page_name(function->name), json_count(function->module))
                  : json_pack("[oo]", page_name(thread->name), json_count(thread->tid)));
    *index = json_array_size(labels);
    return (size_t)*index - 1;
}

json_t *page_flame(const struct profile *profile)
{
    const struct call_tree *tree = samples_tree(profile->samples);
    struct branch *branches = sum_branches(tree);
    size_t left_out = choose_branches(tree, branches);
    json_t *nodes = json_array(), *labels = json_array(), *modules = json_pack("[s]", "");
    for (size_t i = 1; i < tree->modules.count; i++)
        json_push(modules, page_name(tree->modules.items[i].name));

    struct map indices = {0};
    uint32_t count = 0;
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        struct branch *branch = &branches[i];
        if (!branch->number)
            continue;
        branch->number = ++count;
        uint64_t figures[] = {branches[node->parent].number, label_of(tree, node, labels, &indices),
                              branch->all.running_us,        branch->all.blocked_us,
                              branch->stall.running_us,      branch->stall.blocked_us};
        for (size_t k = 0; k < COUNT_OF(figures); k++)
            json_push(nodes, json_count(figures[k]));
    }
    map_finish(&indices);
    free(branches);
    return json_pack("{so so so so so}", "nodes", nodes, "labels", labels, "modules", modules,
                     "left_out", json_count(left_out), "stall_ms",
                     json_ms(profile->run.process.stall_ns));
}

#include "analysis/model/function_detail.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/checked_alloc.h"
#include "common/util/hash.h"

/* What the stack that ends at a node of the call tree says of the function. These are nodes too. */
struct node_calls {
    uint32_t outermost, innermost;
    uint32_t callee; /* of the innermost */
    bool is_self;
};

/* The innermost place in a stack of addresses where the function stands. */
struct call_site {
    uint32_t address; /* plus one, or 0 */
    uint32_t depth;   /* among the functions of that address */
};

static struct node_calls *follow_calls(const struct call_tree *tree, const bool *is_chosen)
{
    struct node_calls *calls = CHECK_ALLOC(calloc(tree->nodes.count, sizeof *calls));
    for (uint32_t i = 1; i < tree->nodes.count; i++) {
        const struct tree_node *node = &tree->nodes.items[i];
        struct node_calls own = calls[node->parent];
        if (is_chosen[node->function]) {
            own = (struct node_calls){own.outermost ? own.outermost : i, i, .is_self = true};
        } else if (own.innermost) {
            own.callee = own.callee ? own.callee : i;
            own.is_self &= node->is_inlined;
        }
        calls[i] = own;
    }
    return calls;
}

/* By the number of an address node. */
static struct call_site *find_sites(const struct samples *samples, const bool *is_chosen)
{
    const struct address_stacks *kept = samples_address_stacks(samples);
    const struct stack_decoder *decoder = samples_decoder(samples);
    struct call_site *sites = CHECK_ALLOC(calloc(kept->nodes.count + 1, sizeof *sites));
    for (size_t i = 0; i < kept->nodes.count; i++) {
        const struct address_node *node = &kept->nodes.items[i];
        const struct code_address *address = &decoder->addresses.items[node->address];
        sites[i + 1] = sites[node->parent];
        for (uint32_t depth = 0; depth < address->function_count; depth++) {
            if (is_chosen[decoder->address_functions.items[address->first_function + depth]])
                sites[i + 1] = (struct call_site){node->address + 1, depth};
        }
    }
    return sites;
}

/* A function counts as inlined if it was at each of these calls. */
static void add_share(time_shares *shares, struct map *rows, struct time_share part)
{
    struct time_share *share =
        FIND_OR_ADD(rows, part.index, shares, (struct time_share){part.index, true});
    share->is_inlined &= part.is_inlined;
    sampled_time_add(&share->time, part.time);
}

struct line_rows {
    struct map by_site; /* the index in `lines` plus two, or 1 for a site without a line */
    struct map by_line;
};

static struct line_time *find_line(struct function_detail *detail, struct line_rows *rows,
                                   const struct samples *samples, struct call_site site)
{
    if (!site.address)
        return NULL;
    detail->has_addresses = true;
    uint64_t *row =
        CHECK_ALLOC(map_insert(&rows->by_site, (uint64_t)site.address << 32 | site.depth));
    if (!*row) {
        const struct code_address *code =
            &samples_decoder(samples)->addresses.items[site.address - 1];
        struct line_time line = {.address =
                                     samples_module_address(samples, code->module, code->offset)};
        line.at = debug_symbols_line(samples_debug_symbols(samples), &line.address, site.depth);
        *row = 1;
        if (line.at.file) {
            uint64_t key = hash_bytes(HASH_SEED, line.at.file, strlen(line.at.file));
            key = hash_bytes(key, &line.at.line, sizeof line.at.line);
            *row = INDEX_OF(&rows->by_line, key, &detail->lines, line) + 2;
        }
    }
    return *row > 1 ? &detail->lines.items[*row - 2] : NULL;
}

static int compare_lines(const void *left, const void *right)
{
    const struct line_time *a = left, *b = right;
    uint64_t a_us = sampled_time_us(a->time), b_us = sampled_time_us(b->time);
    if (a_us != b_us)
        return COMPARE(b_us, a_us);
    return a->at.line != b->at.line ? COMPARE(a->at.line, b->at.line)
                                    : strcmp(a->at.file, b->at.file);
}

static void add_stacks(struct function_detail *detail, const struct samples *samples,
                       const struct node_calls *calls, const struct call_site *sites)
{
    const struct tree_node *nodes = samples_tree(samples)->nodes.items;
    struct map threads = {0}, callers = {0}, callees = {0};
    struct line_rows lines = {0};
    ARRAY_FOR_EACH (stack, &samples_address_stacks(samples)->stacks) {
        struct node_calls own = calls[stack->tree_node];
        if (!own.innermost)
            continue;
        struct sampled_time time = stack->time,
                            self = own.is_self ? time : (struct sampled_time){0};
        sampled_time_add(&detail->total, time);
        sampled_time_add(&detail->self, self);
        detail->is_recursive |= own.outermost != own.innermost;

        const struct tree_node *outermost = &nodes[own.outermost], *callee = &nodes[own.callee];
        uint32_t caller = nodes[outermost->parent].function;
        add_share(&detail->threads, &threads, (struct time_share){outermost->thread, false, time});
        if (caller)
            add_share(&detail->callers, &callers,
                      (struct time_share){caller, outermost->is_inlined, time});
        if (own.callee)
            add_share(&detail->callees, &callees,
                      (struct time_share){callee->function, callee->is_inlined, time});

        struct line_time *line = find_line(detail, &lines, samples, sites[stack->address_node]);
        sampled_time_add(line ? &line->time : &detail->without_line, time);
        if (line)
            sampled_time_add(&line->self, self);
    }
    map_finish(&threads);
    map_finish(&callers);
    map_finish(&callees);
    map_finish(&lines.by_site);
    map_finish(&lines.by_line);
}

void function_detail_init(struct function_detail *detail, const struct samples *samples,
                          const time_shares *functions)
{
    *detail = (struct function_detail){0};
    const struct call_tree *tree = samples_tree(samples);
    bool *is_chosen = CHECK_ALLOC(calloc(tree->functions.count, sizeof *is_chosen));
    ARRAY_FOR_EACH (function, functions)
        is_chosen[function->index] = true;
    struct node_calls *calls = follow_calls(tree, is_chosen);
    struct call_site *sites = find_sites(samples, is_chosen);
    add_stacks(detail, samples, calls, sites);
    free(sites);
    free(calls);
    free(is_chosen);

    time_shares_sort(&detail->threads);
    time_shares_sort(&detail->callers);
    time_shares_sort(&detail->callees);
    ARRAY_SORT(&detail->lines, compare_lines);
}

void function_detail_finish(struct function_detail *detail)
{
    ARRAY_FINISH(&detail->threads);
    ARRAY_FINISH(&detail->callers);
    ARRAY_FINISH(&detail->callees);
    ARRAY_FINISH(&detail->lines);
}

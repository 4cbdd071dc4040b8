/* The page's call tree, and the source lines along its stacks. The heaviest of each are kept. */
#include <stdlib.h>
#include <string.h>

#include "cli/report/html/page_data.h"
#include "cli/tables/ranking.h"
#include "common/util/checked_alloc.h"
#include "common/util/hash.h"

#define THIN_NAME "[too thin for the page]"
#define UNSEEN UINT32_MAX

enum {
    MAX_TREE_BYTES = 1500000,
    MAX_LINE_BYTES = 500000,
    BYTES_OF_NODE = 20, /* with its first sums */
    BYTES_OF_NAME = 12, /* beside the name itself */
};

/* With all that it calls. */
struct branch {
    struct sampled_time all, stall, hitches;
    bool is_kept;
    uint32_t thin_child; /* on the page: for the callees that are not kept; or 0 */
};

struct tree_writer {
    struct page *page;
    const struct call_tree *tree;
    const struct address_stacks *addresses;
    struct branch *branches;
    uint64_t *hitch_us; /* by stack of addresses */
    struct page_list functions;
    packing nodes, lines, lined_stacks;
    uint32_t node_count, line_count, stack_count;
    uint32_t *lines_of_addresses; /* by address node: a line node, 0 for none, or UNSEEN */
    struct map places, lines_by_key, stacks_by_key;
};

static void sum_branches(struct tree_writer *writer)
{
    struct branch *branches = writer->branches;
    ARRAY_FOR_EACH (excerpt, &writer->page->profile->ranges->excerpts.kept) {
        for (size_t i = 0; excerpt->is_hitch && i < excerpt->samples.count; i++) {
            const struct excerpt_sample *sample = &excerpt->samples.items[i];
            uint32_t stack = sample->row / STACK_ROWS;
            struct sampled_time *time =
                &branches[writer->addresses->stacks.items[stack].tree_node].hitches;
            *(sample->row & STACK_BLOCKED ? &time->blocked_us : &time->running_us) += sample->us;
            writer->hitch_us[stack] += sample->us;
        }
    }
    for (size_t i = writer->tree->nodes.count; i-- > 1;) {
        const struct tree_node *node = &writer->tree->nodes.items[i];
        sampled_time_add(&branches[i].all, node->all);
        sampled_time_add(&branches[i].stall, node->stall);
        sampled_time_add(&branches[node->parent].all, branches[i].all);
        sampled_time_add(&branches[node->parent].stall, branches[i].stall);
        sampled_time_add(&branches[node->parent].hitches, branches[i].hitches);
    }
}

static double share_of(struct sampled_time part, struct sampled_time whole)
{
    return fmax((double)sampled_time_us(part) / (double)MAX(sampled_time_us(whole), 1),
                (double)part.running_us / (double)MAX(whole.running_us, 1));
}

/* The widest that it gets under any switch. It is never more than its caller's. */
static double weight_of(const struct branch *branch, const struct branch *whole)
{
    return fmax(fmax(share_of(branch->all, whole->all), share_of(branch->stall, whole->stall)),
                share_of(branch->hitches, whole->hitches));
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
    for (size_t bytes = 0; kept < order.count && bytes < MAX_TREE_BYTES; kept++) {
        uint32_t function = tree->nodes.items[order.items[kept].index].function;
        if (function && !is_named[function])
            bytes +=
                strnlen(tree->functions.items[function].name, PAGE_LONGEST_NAME) + BYTES_OF_NAME;
        bytes += BYTES_OF_NODE;
        is_named[function] = true;
        branches[order.items[kept].index].is_kept = true;
    }
    size_t left_out = order.count - kept;
    free(is_named);
    ARRAY_FINISH(&order);
    return left_out;
}

/* The name, the module, and 1 for an API call, 2 for what says nothing of the program, else 0. */
static uint32_t function_index(struct tree_writer *writer, uint32_t index)
{
    const struct tree_function *function = &writer->tree->functions.items[index];
    int role =
        function->is_hook ? 1 : 2 * (function->is_system || function->kind == FUNCTION_MARKER);
    return PAGE_LIST_INDEX(&writer->functions, index,
                           json_pack("[ooi]", page_name(index ? function->name : THIN_NAME),
                                     json_count(index ? function->module : 0), index ? role : 2));
}

static uint32_t add_node(struct tree_writer *writer, uint32_t parent, uint32_t label,
                         bool is_inlined)
{
    pack(&writer->nodes, writer->node_count - parent);
    pack(&writer->nodes, 2 * (uint64_t)label + is_inlined);
    return writer->node_count++;
}

/* A thread's root is labelled with its lane. */
static void add_nodes(struct tree_writer *writer)
{
    struct page *page = writer->page;
    uint32_t *numbers = page->stacks_of_nodes;
    for (uint32_t i = 1; i < writer->tree->nodes.count; i++) {
        const struct tree_node *node = &writer->tree->nodes.items[i];
        const struct tree_thread *thread = &writer->tree->threads.items[node->thread];
        struct branch *parent = &writer->branches[node->parent];
        if (writer->branches[i].is_kept) {
            numbers[i] = add_node(writer, numbers[node->parent],
                                  node->parent ? function_index(writer, node->function)
                                               : page_lane(page, thread->tid, thread->name),
                                  node->is_inlined);
        } else if (parent->is_kept && sampled_time_us(writer->branches[i].all)) {
            if (!parent->thin_child)
                parent->thin_child =
                    add_node(writer, numbers[node->parent], function_index(writer, 0), false);
            numbers[i] = parent->thin_child;
        } else {
            numbers[i] = numbers[node->parent];
        }
    }
}

/* The page is meant to be passed on. A path may be of any system. */
static const char *without_folder(const char *path)
{
    for (const char *slash; (slash = strpbrk(path, "/\\"));)
        path = slash + 1;
    return path;
}

/* The number of the file's name plus one, above the line; or 0. */
static uint64_t find_place(struct tree_writer *writer, uint32_t address, uint32_t depth)
{
    uint64_t key = (uint64_t)address << 32 | depth;
    if (map_find(&writer->places, key))
        return *map_find(&writer->places, key);
    const struct samples *samples = writer->page->profile->samples;
    const struct code_address *code = &samples_decoder(samples)->addresses.items[address];
    struct module_address at = samples_module_address(samples, code->module, code->offset);
    struct source_line line = debug_symbols_line(samples_debug_symbols(samples), &at, depth);
    uint64_t place = 0;
    if (line.file)
        place = (page_list_name(&writer->page->names, without_folder(line.file)) + 1ull) << 32 |
                line.line;
    return *CHECK_ALLOC(map_insert(&writer->places, key)) = place;
}

static uint32_t add_lines(struct tree_writer *writer, uint32_t parent, uint32_t address)
{
    const struct stack_decoder *decoder = samples_decoder(writer->page->profile->samples);
    const struct code_address *code = &decoder->addresses.items[address];
    for (uint32_t depth = 0; depth < code->function_count; depth++) {
        const uint64_t *function =
            map_find(&writer->functions.numbers_by_key,
                     decoder->address_functions.items[code->first_function + depth]);
        uint64_t place = function ? find_place(writer, address, depth) : 0;
        if (!place)
            continue;
        const uint64_t key[] = {parent, *function, place};
        uint64_t *number =
            CHECK_ALLOC(map_insert(&writer->lines_by_key, hash_bytes(HASH_SEED, key, sizeof key)));
        if (!*number) {
            *number = ++writer->line_count;
            pack(&writer->lines, *number - parent);
            pack(&writer->lines, *function - 1);
            pack(&writer->lines, (place >> 32) - 1);
            pack(&writer->lines, (uint32_t)place);
        }
        parent = (uint32_t)*number;
    }
    return parent;
}

static uint32_t find_lines(struct tree_writer *writer, uint32_t node)
{
    const struct address_node *nodes = writer->addresses->nodes.items;
    ARRAY(uint32_t) unseen = {0};
    for (; writer->lines_of_addresses[node] == UNSEEN; node = nodes[node - 1].parent)
        CHECK_ALLOC(ARRAY_PUSH(&unseen, node));
    uint32_t line = writer->lines_of_addresses[node];
    while (unseen.count > 0) {
        node = unseen.items[--unseen.count];
        line = writer->lines_of_addresses[node] = add_lines(writer, line, nodes[node - 1].address);
    }
    ARRAY_FINISH(&unseen);
    return line;
}

/* A stack without lines has the number of its node. Returns whether some had no room for theirs. */
static bool add_lined_stacks(struct tree_writer *writer)
{
    const struct branch *whole = &writer->branches[0];
    ranking order = {0};
    for (size_t i = 0; i < writer->addresses->stacks.count; i++) {
        const struct address_stack *stack = &writer->addresses->stacks.items[i];
        writer->page->stacks_of_addresses[i] = writer->page->stacks_of_nodes[stack->tree_node];
        if (stack->address_node && writer->branches[stack->tree_node].is_kept)
            ranking_add(&order, i,
                        share_of(stack->time, whole->all) +
                            share_of((struct sampled_time){writer->hitch_us[i]}, whole->hitches));
    }
    ranking_sort(&order);
    writer->stack_count = writer->node_count;
    size_t done = 0;
    for (; done < order.count &&
           writer->lines.count + BYTES_OF_NODE * writer->stacks_by_key.count < MAX_LINE_BYTES;
         done++) {
        size_t index = order.items[done].index;
        uint32_t line = find_lines(writer, writer->addresses->stacks.items[index].address_node);
        uint32_t *stack = &writer->page->stacks_of_addresses[index];
        if (!line)
            continue;
        uint64_t *number =
            CHECK_ALLOC(map_insert(&writer->stacks_by_key, (uint64_t)line << 32 | *stack));
        if (!*number) {
            *number = writer->stack_count++;
            pack(&writer->lined_stacks, *stack);
            pack(&writer->lined_stacks, line);
        }
        *stack = (uint32_t)*number;
    }
    bool is_thinned = done < order.count;
    ARRAY_FINISH(&order);
    return is_thinned;
}

json_t *page_stacks(struct page *page)
{
    const struct call_tree *tree = samples_tree(page->profile->samples);
    const struct address_stacks *addresses = &page->profile->ranges->stacks.addresses;
    struct tree_writer writer = {
        page,
        tree,
        addresses,
        CHECK_ALLOC(calloc(tree->nodes.count + 1, sizeof *writer.branches)),
        CHECK_ALLOC(calloc(addresses->stacks.count + 1, sizeof *writer.hitch_us)),
        {json_array()},
        .node_count = 1,
        .lines_of_addresses = CHECK_ALLOC(calloc(addresses->nodes.count + 1, sizeof(uint32_t)))};
    page->stacks_of_nodes = CHECK_ALLOC(calloc(tree->nodes.count + 1, sizeof(uint32_t)));
    page->stacks_of_addresses = CHECK_ALLOC(calloc(addresses->stacks.count + 1, sizeof(uint32_t)));
    for (size_t i = 1; i <= addresses->nodes.count; i++)
        writer.lines_of_addresses[i] = UNSEEN;

    sum_branches(&writer);
    size_t left_out = choose_branches(tree, writer.branches);
    add_nodes(&writer);
    bool lacks_lines = add_lined_stacks(&writer);
    json_t *modules = json_pack("[s]", "");
    for (size_t i = 1; i < tree->modules.count; i++)
        json_push(modules, page_name(tree->modules.items[i].name));

    free(writer.branches);
    free(writer.hitch_us);
    free(writer.lines_of_addresses);
    map_finish(&writer.places);
    map_finish(&writer.lines_by_key);
    map_finish(&writer.stacks_by_key);
    return json_pack("{so so so so so so sb so}", "nodes", packed_json(&writer.nodes), "lines",
                     packed_json(&writer.lines), "lined_stacks", packed_json(&writer.lined_stacks),
                     "functions", page_list_finish(&writer.functions), "modules", modules,
                     "left_out", json_count(left_out), "lacks_lines", lacks_lines, "stall_ms",
                     json_ms(page->profile->run.process.stall_ns));
}

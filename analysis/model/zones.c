#include "analysis/model/zones.h"

#include <stdlib.h>
#include <string.h>

#include "common/util/checked_alloc.h"

enum {
    FEW_IDS = 8192
};

static uint64_t pair_of(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static uint32_t find_node(const struct zone_profile *zones, uint32_t thread, uint32_t zone)
{
    const uint64_t *index = map_find(&zones->nodes_by_id, pair_of(thread, zone));
    return index ? (uint32_t)*index : NO_ZONE;
}

static size_t path_size(const struct zone_profile *zones, uint32_t node)
{
    size_t size = 0;
    do {
        size += strlen(zones->nodes.items[node].name) + 1;
        node = zones->nodes.items[node].parent;
    } while (node != NO_ZONE);
    return size;
}

/* Each thread numbers its zones anew. */
static void forget_ids_of_dead_threads(struct zone_profile *zones, const struct cpu_profile *cpu)
{
    if (zones->nodes_by_id.count < 2 * zones->ids_kept + FEW_IDS)
        return;
    struct map kept = {0};
    MAP_FOR_EACH (entry, &zones->nodes_by_id) {
        if (cpu_remembers_thread(cpu, (uint32_t)(entry->key >> 32)))
            *CHECK_ALLOC(map_insert(&kept, entry->key)) = entry->value;
    }
    map_finish(&zones->nodes_by_id);
    zones->nodes_by_id = kept;
    zones->ids_kept = kept.count;
}

static bool add_definition(struct zone_profile *zones, struct cpu_profile *cpu,
                           const struct collector_context *context, const struct record *record)
{
    struct user_zone_record defined;
    if (!record_decode(record, user_zone_record_code, &defined))
        return false;
    uint32_t parent = find_node(zones, defined.thread, defined.parent);
    uint32_t depth = parent == NO_ZONE ? 0 : zones->nodes.items[parent].depth + 1;
    if ((defined.parent && parent == NO_ZONE) || depth >= USER_ZONE_MAX_DEPTH)
        return false;

    const char *name = keep_string(context->strings, defined.name);
    uint32_t thread = cpu_thread_index(cpu, context, defined.thread);
    size_t known = zones->nodes.count;
    size_t index =
        INDEX_OF(&zones->nodes_by_name, pair_of(parent, string_set_find(context->strings, name)),
                 &zones->nodes, (struct zone_node){name, parent, depth, thread});
    if (zones->nodes.count > known)
        budget_take_memory(context->budget,
                           sizeof(struct zone_node) + path_size(zones, (uint32_t)index));
    if (zones->nodes.items[index].thread != thread)
        zones->nodes.items[index].thread = SEVERAL_THREADS;
    forget_ids_of_dead_threads(zones, cpu);
    *CHECK_ALLOC(map_insert(&zones->nodes_by_id, pair_of(defined.thread, defined.zone))) = index;
    return true;
}

static void add_sum(struct zone_sum *sum, const struct user_zone_sum *part)
{
    sum->count += part->count;
    sum->innermost_ns += part->self_ns + part->api_ns;
    sum->exact_api_ns += part->api_ns;
    sum->sampled_api_ns += part->sampled_api_ns;
}

static void add_to_steps(struct step_sums *steps, struct step_cell cell, uint32_t node,
                         const struct user_zone_sum *part)
{
    STEP_SUMS_ADD(steps, SUM_ZONE, node, cell, part->count, part->self_ns + part->api_ns,
                  part->api_ns, part->sampled_api_ns);
}

static bool add_sums(struct zone_profile *zones, const struct collector_context *context,
                     const struct record *record)
{
    struct user_zone_sums_record sums;
    if (!record_decode(record, user_zone_sums_record_code, &sums))
        return false;

    for (const struct user_zone_sum *sum = sums.sums; sum < sums.sums + sums.sum_count; sum++) {
        uint32_t index = find_node(zones, sums.thread, sum->zone);
        if (index == NO_ZONE)
            return false;
        struct zone_node *node = &zones->nodes.items[index];
        node->open_self_ns =
            (int64_t)((uint64_t)node->open_self_ns + sum->self_ns - sum->sampled_api_ns);
        if (!node->in_open_frame)
            CHECK_ALLOC(ARRAY_PUSH(&zones->open_nodes, index));
        node->in_open_frame = true;
        if (context->includes_slice) {
            change_list_add(&zones->changed_nodes, index);
            add_sum(&node->sums[SCOPE_ALL], sum);
        }
        if (context->is_steady_frame)
            add_sum(&node->sums[SCOPE_STEADY], sum);
        struct step_sums *steps = context->steps;
        if (steps) {
            add_to_steps(steps, cell_within(steps->slice, CELL_ALL), index, sum);
            add_to_steps(steps, cell_within(steps->frame, CELL_STEADY), index, sum);
        }
    }
    return true;
}

static bool add_long_zone(struct zone_profile *zones, struct cpu_profile *cpu,
                          const struct collector_context *context, const struct record *record)
{
    struct long_user_zone_record run;
    if (!record_decode(record, long_user_zone_record_code, &run))
        return false;
    uint32_t node = find_node(zones, run.thread, run.zone);
    if (node != NO_ZONE && options_overlap(context->options, run.start_ns, run.duration_ns))
        CHECK_ALLOC(ARRAY_PUSH(&zones->long_zones,
                               (struct long_zone){cpu_thread_index(cpu, context, run.thread), node,
                                                  run.frame, run.start_ns, run.duration_ns}));
    return node != NO_ZONE;
}

bool zones_add(struct zone_profile *zones, struct cpu_profile *cpu,
               const struct collector_context *context, const struct record *record)
{
    switch (record->kind) {
    case RECORD_USER_ZONE:
        return add_definition(zones, cpu, context, record);
    case RECORD_USER_ZONE_SUMS:
        return add_sums(zones, context, record);
    case RECORD_LONG_USER_ZONE:
        return add_long_zone(zones, cpu, context, record);
    default:
        return true;
    }
}

void zones_end_frame(struct zone_profile *zones, bool counted)
{
    zones->frame_count += counted;
    ARRAY_FOR_EACH (index, &zones->open_nodes) {
        struct zone_node *node = &zones->nodes.items[*index];
        if (counted)
            spread_add(&node->active_frame_ms, (double)MAX(node->open_self_ns, 0) / NS_PER_MS);
        /* A sample is longer than many zones. Carrying the excess over keeps the mean right. */
        node->open_self_ns = MIN(node->open_self_ns, 0);
        node->in_open_frame = false;
    }
    zones->open_nodes.count = 0;
}

static void add_up(struct zone_profile *zones)
{
    ARRAY_FOR_EACH (node, &zones->nodes) {
        for (int scope = 0; scope < SCOPE_COUNT; scope++)
            node->sums[scope].total_ns = node->sums[scope].innermost_ns;
        node->frame_self_ms = node->active_frame_ms;
        spread_pad(&node->frame_self_ms, zones->frame_count);
    }
    for (size_t i = zones->nodes.count; i-- > 0;) {
        const struct zone_node *node = &zones->nodes.items[i];
        for (int scope = 0; scope < SCOPE_COUNT && node->parent != NO_ZONE; scope++)
            zones->nodes.items[node->parent].sums[scope].total_ns += node->sums[scope].total_ns;
    }
}

struct sibling {
    uint32_t parent, index;
    uint64_t total_ns;
};

static int compare_siblings(const void *first, const void *second)
{
    const struct sibling *a = first, *b = second;
    if (a->parent != b->parent)
        return COMPARE(a->parent, b->parent);
    return a->total_ns != b->total_ns ? COMPARE(a->total_ns, b->total_ns)
                                      : COMPARE(b->index, a->index);
}

static void order_tree(struct zone_profile *zones)
{
    ARRAY(struct sibling) siblings = {0};
    for (uint32_t i = 0; i < zones->nodes.count; i++) {
        const struct zone_node *node = &zones->nodes.items[i];
        const struct zone_sum *all = &node->sums[SCOPE_ALL];
        if (all->count || all->total_ns)
            CHECK_ALLOC(ARRAY_PUSH(&siblings, (struct sibling){node->parent, i, all->total_ns}));
    }
    ARRAY_SORT(&siblings, compare_siblings);
    struct map first_children = {0};
    for (size_t i = siblings.count; i-- > 0;)
        *CHECK_ALLOC(map_insert(&first_children, siblings.items[i].parent)) = i;

    /* Siblings go onto the stack shortest first, so the longest comes off first. */
    ARRAY(uint32_t) stack = {0};
    zones->order.count = 0;
    for (uint32_t parent = NO_ZONE;;) {
        const uint64_t *first = map_find(&first_children, parent);
        for (size_t i = first ? (size_t)*first : siblings.count;
             i < siblings.count && siblings.items[i].parent == parent; i++)
            CHECK_ALLOC(ARRAY_PUSH(&stack, siblings.items[i].index));
        if (stack.count == 0)
            break;
        parent = stack.items[--stack.count];
        CHECK_ALLOC(ARRAY_PUSH(&zones->order, parent));
    }
    ARRAY_FINISH(&stack);
    map_finish(&first_children);
    ARRAY_FINISH(&siblings);
}

void zones_update(struct zone_profile *zones)
{
    add_up(zones);
    order_tree(zones);
}

void zones_finish(struct zone_profile *zones)
{
    ARRAY_FINISH(&zones->nodes);
    ARRAY_FINISH(&zones->long_zones);
    ARRAY_FINISH(&zones->order);
    ARRAY_FINISH(&zones->open_nodes);
    map_finish(&zones->nodes_by_id);
    map_finish(&zones->nodes_by_name);
    change_list_finish(&zones->changed_nodes);
}

char *zones_path(const struct zone_profile *zones, uint32_t node)
{
    const struct zone_node *nodes = zones->nodes.items;
    size_t size = path_size(zones, node);
    char *path = CHECK_ALLOC(malloc(size));
    char *end = path + size;
    for (uint32_t index = node; index != NO_ZONE; index = nodes[index].parent) {
        size_t length = strlen(nodes[index].name);
        end -= length + 1;
        end[length] = index == node ? '\0' : '/';
        memcpy(end, nodes[index].name, length);
    }
    return path;
}

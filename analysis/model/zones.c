#include "analysis/model/zones.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/profile.h"
#include "common/util/checked_alloc.h"

static uint64_t pair_of(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

static uint32_t find_node(const struct zone_profile *zones, uint32_t thread, uint32_t zone)
{
    const uint64_t *place = map_find(&zones->nodes_by_id, pair_of(thread, zone));
    return place ? (uint32_t)*place : NO_ZONE;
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

static bool add_definition(struct profile *profile, const struct record *record)
{
    struct zone_profile *zones = &profile->zones;
    struct user_zone_record defined;
    if (!record_decode(record, user_zone_record_code, &defined))
        return false;
    uint32_t parent = find_node(zones, defined.thread, defined.parent);
    uint32_t depth = parent == NO_ZONE ? 0 : zones->nodes.items[parent].depth + 1;
    if ((defined.parent && parent == NO_ZONE) || depth >= USER_ZONE_MAX_DEPTH)
        return false;

    const char *name = run_info_keep(&profile->run, defined.name);
    uint32_t thread = cpu_thread_index(profile, defined.thread);
    size_t known = zones->nodes.count;
    size_t place =
        INDEX_OF(&zones->nodes_by_name, pair_of(parent, string_set_find(&profile->run.texts, name)),
                 &zones->nodes, (struct zone_node){name, parent, depth, thread});
    if (zones->nodes.count > known)
        budget_take_memory(&profile->budget,
                           sizeof(struct zone_node) + path_size(zones, (uint32_t)place));
    if (zones->nodes.items[place].thread != thread)
        zones->nodes.items[place].thread = SEVERAL_THREADS;
    *CHECK_ALLOC(map_insert(&zones->nodes_by_id, pair_of(defined.thread, defined.zone))) = place;
    return true;
}

static bool add_sums(struct profile *profile, const struct record *record)
{
    struct zone_profile *zones = &profile->zones;
    struct user_zone_sums_record sums;
    if (!record_decode(record, user_zone_sums_record_code, &sums))
        return false;

    for (const struct user_zone_sum *sum = sums.sums; sum < sums.sums + sums.sum_count; sum++) {
        uint32_t place = find_node(zones, sums.thread, sum->zone);
        if (place == NO_ZONE)
            return false;
        struct zone_node *node = &zones->nodes.items[place];
        node->open_self_ns =
            (int64_t)((uint64_t)node->open_self_ns + sum->self_ns - sum->sampled_api_ns);
        if (!node->in_open_frame)
            CHECK_ALLOC(ARRAY_PUSH(&zones->open_nodes, place));
        node->in_open_frame = true;
        if (profile_includes_slice(profile)) {
            change_list_add(&zones->changed_nodes, place);
            node->count += sum->count;
            node->innermost_ns += sum->self_ns + sum->api_ns;
            node->exact_api_ns += sum->api_ns;
            node->sampled_api_ns += sum->sampled_api_ns;
        }
    }
    return true;
}

static bool add_long_zone(struct profile *profile, const struct record *record)
{
    struct long_user_zone_record run;
    if (!record_decode(record, long_user_zone_record_code, &run))
        return false;
    uint32_t node = find_node(&profile->zones, run.thread, run.zone);
    const struct profile_options *options = &profile->options;
    if (node != NO_ZONE && run.start_ns < options->to_ns &&
        run.start_ns + run.duration_ns >= options->from_ns)
        CHECK_ALLOC(ARRAY_PUSH(&profile->zones.long_zones,
                               (struct long_zone){cpu_thread_index(profile, run.thread), node,
                                                  run.frame, run.start_ns, run.duration_ns}));
    return node != NO_ZONE;
}

bool zones_add(struct profile *profile, const struct record *record)
{
    switch (record->kind) {
    case RECORD_USER_ZONE:
        return add_definition(profile, record);
    case RECORD_USER_ZONE_SUMS:
        return add_sums(profile, record);
    case RECORD_LONG_USER_ZONE:
        return add_long_zone(profile, record);
    default:
        return true;
    }
}

void zones_end_frame(struct profile *profile, const struct frame_record *frame)
{
    struct zone_profile *zones = &profile->zones;

    bool counted = frame->index > 0 && options_include(&profile->options, frame->end_ns);
    zones->frame_count += counted;
    ARRAY_FOR_EACH (place, &zones->open_nodes) {
        struct zone_node *node = &zones->nodes.items[*place];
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
        node->self_ns =
            subtract_or_zero(node->innermost_ns, node->exact_api_ns + node->sampled_api_ns);
        node->total_ns = node->innermost_ns;
        node->frame_self_ms = node->active_frame_ms;
        spread_pad(&node->frame_self_ms, zones->frame_count);
    }
    for (size_t i = zones->nodes.count; i-- > 0;) {
        const struct zone_node *node = &zones->nodes.items[i];
        if (node->parent != NO_ZONE)
            zones->nodes.items[node->parent].total_ns += node->total_ns;
    }
}

struct listed {
    uint32_t parent, place;
    uint64_t total_ns;
};

static int compare_listed(const void *first, const void *second)
{
    const struct listed *a = first, *b = second;
    if (a->parent != b->parent)
        return COMPARE(a->parent, b->parent);
    return a->total_ns != b->total_ns ? COMPARE(a->total_ns, b->total_ns)
                                      : COMPARE(b->place, a->place);
}

static void order_tree(struct zone_profile *zones)
{
    ARRAY(struct listed) siblings = {0};
    for (uint32_t i = 0; i < zones->nodes.count; i++) {
        const struct zone_node *node = &zones->nodes.items[i];
        if (node->count || node->total_ns)
            CHECK_ALLOC(ARRAY_PUSH(&siblings, (struct listed){node->parent, i, node->total_ns}));
    }
    ARRAY_SORT(&siblings, compare_listed);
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
            CHECK_ALLOC(ARRAY_PUSH(&stack, siblings.items[i].place));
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
    for (uint32_t place = node; place != NO_ZONE; place = nodes[place].parent) {
        size_t length = strlen(nodes[place].name);
        *--end = place == node ? '\0' : '/';
        end -= length;
        memcpy(end, nodes[place].name, length);
    }
    return path;
}

#include "runtime/zones/zone_tree.h"

#include "common/os/memory.h"
#include "common/util/hash.h"

struct zone_tree *zone_tree_create(void)
{
    return os_memory_reserve(sizeof(struct zone_tree));
}

void zone_tree_destroy(struct zone_tree *tree)
{
    os_memory_release(tree, sizeof *tree);
}

static bool node_is(const struct zone_tree_node *node, uint32_t parent, const char *name)
{
    return node->parent == parent && zone_tree_node_has_name(node, name);
}

static uint32_t find_or_add(struct zone_tree *tree, uint32_t parent, const char *name)
{
    size_t length = strnlen(name, USER_ZONE_NAME_SIZE - 1);
    uint16_t *bucket = &tree->by_text[hash_spread(hash_bytes(HASH_SEED + parent, name, length)) %
                                      ZONE_TREE_BUCKETS];
    for (uint32_t id = *bucket; id; id = tree->nodes[id].next_in_bucket) {
        if (node_is(&tree->nodes[id], parent, name))
            return id;
    }

    uint32_t id = atomic_load_explicit(&tree->last_node, memory_order_relaxed) + 1;
    if (id == USER_ZONE_LIMIT)
        return 0;
    struct zone_tree_node *node = &tree->nodes[id];
    node->parent = (uint16_t)parent;
    node->next_in_bucket = *bucket;
    memcpy(node->name, name, length);
    *bucket = (uint16_t)id;
    atomic_store_explicit(&tree->last_node, id, memory_order_release);
    return id;
}

/* Most names are literals, so the address nearly always leads to the node without hashing text. */
uint32_t zone_tree_child(struct zone_tree *tree, uint32_t parent, const char *name)
{
    uint64_t key = (uint64_t)(uintptr_t)name + ((uint64_t)parent << 20);
    uint16_t *guess = &tree->by_address[hash_spread(key) % ZONE_TREE_BUCKETS];
    if (UNLIKELY(!*guess || !node_is(&tree->nodes[*guess], parent, name)))
        *guess = (uint16_t)find_or_add(tree, parent, name);
    return *guess;
}

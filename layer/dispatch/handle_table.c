#include "layer/dispatch/handle_table.h"

#include <stdlib.h>
#include <string.h>

static struct handle_node *_Atomic no_buckets[1];

void handle_table_init(struct handle_table *table, uint32_t bucket_count)
{
    struct handle_node *_Atomic *buckets = calloc(bucket_count, sizeof *buckets);
    table->buckets = buckets ? buckets : no_buckets;
    table->mask = buckets ? bucket_count - 1 : 0;
    table->lock = (os_mutex)OS_MUTEX_INIT;
}

void handle_table_finish(struct handle_table *table, void (*release)(void *object))
{
    for (uint32_t i = 0; i <= table->mask; i++) {
        struct handle_node *node = atomic_load_explicit(&table->buckets[i], memory_order_relaxed);
        for (struct handle_node *next; node; node = next) {
            next = node->next;
            if (release && atomic_load_explicit(&node->key, memory_order_relaxed))
                release(node->value.object);
            free(node);
        }
    }
    if (table->buckets != no_buckets)
        free((void *)table->buckets);
}

static struct handle_node *find_locked(struct handle_node *_Atomic *bucket, uint64_t key)
{
    struct handle_node *node = atomic_load_explicit(bucket, memory_order_relaxed);
    while (node && atomic_load_explicit(&node->key, memory_order_relaxed) != key)
        node = node->next;
    return node;
}

static bool add(struct handle_table *table, uint64_t key, union handle_value value)
{
    if (!key || table->buckets == no_buckets)
        return false;
    struct handle_node *_Atomic *bucket = &table->buckets[hash_spread(key) & table->mask];

    os_mutex_lock(&table->lock);
    struct handle_node *node = find_locked(bucket, 0);
    if (!node && (node = calloc(1, sizeof *node))) {
        node->next = atomic_load_explicit(bucket, memory_order_relaxed);
        atomic_store_explicit(bucket, node, memory_order_release);
    }
    if (node) {
        node->value = value;
        atomic_store_explicit(&node->key, key, memory_order_release);
    }
    os_mutex_unlock(&table->lock);
    return node != NULL;
}

void handle_table_change_key(struct handle_table *table, uint64_t from, uint64_t to)
{
    os_mutex_lock(&table->lock);
    struct handle_node *node = find_locked(table->buckets, from);
    if (node)
        atomic_store_explicit(&node->key, to, memory_order_release);
    os_mutex_unlock(&table->lock);
}

bool handle_table_add_object(struct handle_table *table, uint64_t key, void *object)
{
    return add(table, key, (union handle_value){.object = object});
}

void *handle_table_add_copy(struct handle_table *table, uint64_t key, const void *object,
                            size_t size)
{
    void *copy = malloc(size);
    if (copy && handle_table_add_object(table, key, memcpy(copy, object, size)))
        return copy;
    free(copy);
    return NULL;
}

bool handle_table_add_number(struct handle_table *table, uint64_t key, uint64_t number)
{
    return add(table, key, (union handle_value){.number = number});
}

union handle_value handle_table_remove(struct handle_table *table, uint64_t key)
{
    union handle_value value = {.number = 0};
    if (!key)
        return value;

    os_mutex_lock(&table->lock);
    struct handle_node *node = find_locked(&table->buckets[hash_spread(key) & table->mask], key);
    if (node) {
        value = node->value;
        atomic_store_explicit(&node->key, 0, memory_order_relaxed);
    }
    os_mutex_unlock(&table->lock);
    return value;
}

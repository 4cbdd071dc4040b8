/*
 * Maps Vulkan handles to the layer's state. Finding takes no lock and writes nothing, so it suits
 * the draw path. Vulkan itself forbids using a handle while it is being destroyed.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/os/lock.h"
#include "common/util/hash.h"

/* A handle of either kind as a key. Some are integers where pointers have 32 bits. */
#define HANDLE_INTEGER(handle) \
    __typeof__(__builtin_choose_expr(sizeof(handle) == 8, (uint64_t)0, (uintptr_t)0))
#define HANDLE_KEY(handle) ((uint64_t)(HANDLE_INTEGER(handle))(handle))

/* A node stays in its bucket until the table ends, and is used again, so readers can trust it. */
struct handle_node {
    _Atomic uint64_t key; /* 0 if free */
    union handle_value {
        void *object;
        uint64_t number;
    } value;
    struct handle_node *next;
};

struct handle_table {
    struct handle_node *_Atomic *buckets;
    uint32_t mask;
    os_mutex lock;
};

/* `bucket_count` is a power of two. A table that got no memory stays empty. */
void handle_table_init(struct handle_table *table, uint32_t bucket_count);

/* Calls `release`, unless it is NULL, on the objects that are left. */
void handle_table_finish(struct handle_table *table, void (*release)(void *object));

/* Equal objects may share a handle. Each is added and removed by itself. */
bool handle_table_add_number(struct handle_table *table, uint64_t key, uint64_t number);
bool handle_table_add_object(struct handle_table *table, uint64_t key, void *object);

/* Adds a copy from malloc, and returns that or NULL. */
void *handle_table_add_copy(struct handle_table *table, uint64_t key, const void *object,
                            size_t size);

/* Only in a table of one bucket. Unlike adding, it cannot fail. */
void handle_table_change_key(struct handle_table *table, uint64_t from, uint64_t to);

/* Returns the value, or all zero if the key is not there. */
union handle_value handle_table_remove(struct handle_table *table, uint64_t key);

static inline union handle_value handle_table_find(const struct handle_table *table, uint64_t key)
{
    const struct handle_node *node =
        atomic_load_explicit(&table->buckets[hash_spread(key) & table->mask], memory_order_acquire);
    for (; node && key; node = node->next) {
        if (atomic_load_explicit(&node->key, memory_order_acquire) == key)
            return node->value;
    }
    return (union handle_value){.number = 0};
}

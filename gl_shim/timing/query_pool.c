#include "gl_shim/timing/query_pool.h"

#include <string.h>

enum {
    SMALLEST_GROWTH = 16,
    LARGEST_GROWTH = 1024,
};

static void grow(struct gl_query_pool *pool, const struct gl_driver *driver, unsigned kind)
{
    struct gl_query_free_list *free_list = &pool->free_lists[kind];
    size_t count = MIN(MAX(free_list->total, SMALLEST_GROWTH), LARGEST_GROWTH);
    if (!ARRAY_RESERVE(&free_list->unused, free_list->total + count))
        return;

    /* A lost context writes no names. */
    GLuint *names = memset(free_list->unused.items, 0, count * sizeof *names);
    driver->calls.GenQueries((GLsizei)count, names);
    for (size_t i = 0; i < count && names[i]; i++) {
        uint64_t *known_kind = map_insert(&pool->kinds_by_name, names[i]);
        if (!known_kind) {
            driver->calls.DeleteQueries((GLsizei)(count - i), names + i);
            break;
        }
        *known_kind = kind;
        free_list->unused.count++;
        free_list->total++;
    }
}

GLuint gl_query_pool_take(struct gl_query_pool *pool, const struct gl_driver *driver, unsigned kind,
                          size_t limit)
{
    struct gl_query_free_list *free_list = &pool->free_lists[kind];
    if (free_list->total - free_list->unused.count >= limit)
        return 0;
    if (free_list->unused.count == 0)
        grow(pool, driver, kind);
    return free_list->unused.count ? free_list->unused.items[--free_list->unused.count] : 0;
}

void gl_query_pool_return(struct gl_query_pool *pool, unsigned kind, GLuint query)
{
    struct gl_query_free_list *free_list = &pool->free_lists[kind];
    if (query)
        free_list->unused.items[free_list->unused.count++] = query;
}

bool gl_query_pool_owns(const struct gl_query_pool *pool, GLuint query)
{
    return map_find(&pool->kinds_by_name, query);
}

bool gl_query_pool_give_up(struct gl_query_pool *pool, const struct gl_driver *driver, GLuint query)
{
    const uint64_t *kind = map_find(&pool->kinds_by_name, query);
    if (!kind)
        return false;

    struct gl_query_free_list *free_list = &pool->free_lists[*kind];
    ARRAY_FOR_EACH (unused, &free_list->unused) {
        if (*unused == query)
            *unused = free_list->unused.items[--free_list->unused.count];
    }
    free_list->total--;
    map_remove(&pool->kinds_by_name, query);
    driver->calls.DeleteQueries(1, &query);
    return true;
}

void gl_query_pool_delete_all(struct gl_query_pool *pool, const struct gl_driver *driver)
{
    MAP_FOR_EACH (entry, &pool->kinds_by_name)
        driver->calls.DeleteQueries(1, &(GLuint){(GLuint)entry->key});
    gl_query_pool_finish(pool);
}

void gl_query_pool_finish(struct gl_query_pool *pool)
{
    for (int kind = 0; kind < GL_QUERY_KIND_COUNT; kind++)
        ARRAY_FINISH(&pool->free_lists[kind].unused);
    map_finish(&pool->kinds_by_name);
    *pool = (struct gl_query_pool){0};
}

bool gl_query_is_available(const struct gl_driver *driver, GLuint query)
{
    GLuint available = 0;
    driver->calls.GetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &available);
    return available;
}

bool gl_query_read(const struct gl_driver *driver, GLuint query, uint64_t *result)
{
    GLuint64 value = UINT64_MAX;
    driver->calls.GetQueryObjectui64v(query, GL_QUERY_RESULT, &value);
    *result = value;
    return value != UINT64_MAX;
}

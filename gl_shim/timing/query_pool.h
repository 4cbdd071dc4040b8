/*
 * drawprof's query objects in one context, which must be current. Queries are not shared between
 * contexts and die with theirs, so finishing a pool calls no driver.
 */
#pragma once

#include "common/counters/known.h"
#include "common/util/array.h"
#include "common/util/map.h"
#include "gl_shim/state/driver.h"

/* A query keeps the target of its first use, so each kind has a free list of its own. */
enum {
    GL_QUERY_KIND_STAMP,
    GL_QUERY_KIND_FIRST_COUNTER,
    GL_QUERY_KIND_COUNT = GL_QUERY_KIND_FIRST_COUNTER + STATISTIC_COUNT,
};

/* All zero is empty. */
struct gl_query_pool {
    struct map kinds_by_name;
    struct gl_query_free_list {
        ARRAY(GLuint) unused; /* has room for all of its kind */
        size_t total;
    } free_lists[GL_QUERY_KIND_COUNT];
};

/* 0 when `limit` queries of that kind are in use, or when out of memory. */
GLuint gl_query_pool_take(struct gl_query_pool *pool, const struct gl_driver *driver, unsigned kind,
                          size_t limit);

/* Does nothing for 0. */
void gl_query_pool_return(struct gl_query_pool *pool, unsigned kind, GLuint query);

bool gl_query_pool_owns(const struct gl_query_pool *pool, GLuint query);

/* Deletes the query if it is ours, in use or not, and says whether it was. */
bool gl_query_pool_give_up(struct gl_query_pool *pool, const struct gl_driver *driver,
                           GLuint query);

void gl_query_pool_delete_all(struct gl_query_pool *pool, const struct gl_driver *driver);
void gl_query_pool_finish(struct gl_query_pool *pool);

bool gl_query_is_available(const struct gl_driver *driver, GLuint query);

/* False if there is no result: a lost context calls every query available, and writes nothing. */
bool gl_query_read(const struct gl_driver *driver, GLuint query, uint64_t *result);

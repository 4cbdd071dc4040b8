/* Memory straight from the system. */
#pragma once

#include <stddef.h>

/* Zeroed pages that cost nothing until they are touched, or NULL. */
void *os_memory_reserve(size_t size);

/* Likewise, for a table that is read all over: in huge pages, where the system has them. */
void *os_memory_reserve_dense(size_t size);

/* Does nothing for NULL. */
void os_memory_release(void *pages, size_t size);

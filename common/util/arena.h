/* Memory for one short task, freed all at once. A usual task allocates nothing. All zero is empty.
 */
#pragma once

#include <stdalign.h>
#include <stddef.h>

struct arena {
    alignas(max_align_t) char bytes[8192];
    size_t used;
    struct arena_block *blocks; /* for what did not fit */
};

/* Aligned for any type, and not cleared. NULL when out of memory. */
void *arena_take(struct arena *arena, size_t size);

void arena_clear(struct arena *arena);

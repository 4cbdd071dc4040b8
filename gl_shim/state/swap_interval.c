#include "gl_shim/state/swap_interval.h"

#include <limits.h>
#include <stdatomic.h>
#include <stddef.h>

#include "common/util/macros.h"

/* GLX does not tell when a window goes, so once all are in use they are replaced in turn. */
static struct entry {
    _Atomic uintptr_t drawable;
    atomic_int interval;
} entries[64];
static atomic_uint added;

static struct entry *find(uintptr_t drawable)
{
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if (atomic_load_explicit(&entries[i].drawable, memory_order_acquire) == drawable)
            return &entries[i];
    }
    return NULL;
}

void gl_swap_interval_set(uintptr_t drawable, int64_t interval)
{
    if (!drawable)
        return;
    struct entry *entry = find(drawable);
    entry = entry ? entry : find(0);
    if (!entry)
        entry = &entries[atomic_fetch_add_explicit(&added, 1, memory_order_relaxed) %
                         COUNT_OF(entries)];
    atomic_store_explicit(&entry->interval, (int)MIN(MAX(interval, 0), INT_MAX),
                          memory_order_relaxed);
    atomic_store_explicit(&entry->drawable, drawable, memory_order_release);
}

void gl_swap_interval_forget(uintptr_t drawable)
{
    struct entry *entry = find(drawable);
    if (entry)
        atomic_store_explicit(&entry->drawable, 0, memory_order_relaxed);
}

int gl_swap_interval_get(uintptr_t drawable)
{
    const struct entry *entry = drawable ? find(drawable) : NULL;
    return entry ? atomic_load_explicit(&entry->interval, memory_order_relaxed)
                 : GL_SWAP_INTERVAL_UNSET;
}

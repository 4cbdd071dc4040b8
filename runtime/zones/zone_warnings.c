#include "runtime/zones/zone_warnings.h"

#include <stdatomic.h>
#include <string.h>

#include "common/capture/records_zone.h"
#include "runtime/process/log.h"

_Static_assert(USER_ZONE_MAX_DEPTH == 64 && USER_ZONE_LIMIT == 4096,
               "the messages name the limits");

enum kind {
    UNBALANCED,
    TOO_DEEP,
    TOO_MANY,
    KIND_COUNT
};

static const char *const outcomes[KIND_COUNT] = {
    [UNBALANCED] =
        "Unbalanced zones last until what encloses them ends, and surplus ends are ignored.",
    [TOO_DEEP] = "Beyond 64 different levels, zones count as part of the one around them.",
    [TOO_MANY] = "New zones count as part of the one around them.",
};

static struct warning {
    atomic_bool raised;
    const char *_Atomic what; /* set once `name` is, until it has been sent */
    char name[USER_ZONE_NAME_SIZE];
} warnings[KIND_COUNT];

static void raise_once(enum kind kind, const char *name, const char *what)
{
    struct warning *warning = &warnings[kind];
    if (atomic_load_explicit(&warning->raised, memory_order_relaxed) ||
        atomic_exchange_explicit(&warning->raised, true, memory_order_relaxed))
        return;
    if (name)
        memcpy(warning->name, name, strnlen(name, sizeof warning->name - 1));
    atomic_store_explicit(&warning->what, what, memory_order_release);
}

void zone_warn_unbalanced(const char *name, const char *what)
{
    raise_once(UNBALANCED, name, what);
}

void zone_warn_too_deep(const char *name)
{
    raise_once(TOO_DEEP, name,
               "began more than 64 zones deep, by recursion or because an end is missing");
}

void zone_warn_too_many(const char *name)
{
    raise_once(TOO_MANY, name, "is one more than the 4,095 paths that a thread has room for");
}

void zone_warnings_send(void)
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        struct warning *warning = &warnings[kind];
        const char *what = atomic_exchange_explicit(&warning->what, NULL, memory_order_acquire);
        if (what && warning->name[0])
            log_note("The zone \"%s\" %s. %s", warning->name, what, outcomes[kind]);
        else if (what)
            log_note("A zone %s. %s", what, outcomes[kind]);
    }
}

/* Which hardware counters --hardware-counters means on a device, and in which turns they run. */
#pragma once

#include "common/counters/offer.h"
#include "runtime/gpu/counters.h"

enum {
    MAX_COUNTER_SETS = 16
};

/* Counters that the hardware can take at once. */
struct counter_set {
    uint32_t count;
    struct counter_address addresses[COUNTER_LIMIT];
    uint32_t ids[COUNTER_LIMIT];
};

struct counter_plan {
    uint32_t set_count;
    struct counter_set sets[MAX_COUNTER_SETS];
};

/* The API's judgement of a set, which has no ids yet. */
typedef bool counter_set_check(const void *context, const struct counter_set *set);

bool counters_are_wanted(void);

/* Returns one that the caller frees, or NULL. Either way it tells the user what is left out. */
struct counter_plan *counter_plan_create(const char *wanted, const struct counter_offer *offer,
                                         counter_set_check *fits, const void *context);

/* The set for the nth frame. Each has one turn in a round, in an order that follows no rhythm. */
uint32_t counter_plan_turn(const struct counter_plan *plan, uint64_t n);

/* What to say when counting has begun. */
void counter_plan_announce(const struct counter_plan *plan);

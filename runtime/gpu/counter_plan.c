#include "runtime/gpu/counter_plan.h"

#include <stdlib.h>
#include <string.h>

#include "common/counters/drivers.h"
#include "common/util/ascii.h"
#include "common/util/glob.h"
#include "common/util/hash.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"

enum {
    NAME_SIZE = 256,
    FALLBACK_COUNTERS = 16, /* for `auto` on a driver without a table */
};

struct planner {
    const struct counter_offer *offer;
    counter_set_check *fits;
    const void *context;
    struct wish {
        const struct offered_counter *counter; /* the first of that name */
        bool is_optional;                      /* it is not worth a turn of its own */
        bool is_placed;
    } wishes[COUNTER_LIMIT];
    uint32_t wish_count;
    bool has_too_many;
};

bool counters_are_wanted(void)
{
    return !setting_means_no(process_settings()->hardware_counters);
}

static void copy_in_lower_case(char copy[NAME_SIZE], const char *text, size_t length)
{
    length = MIN(length, NAME_SIZE - 1);
    for (size_t i = 0; i < length; i++)
        copy[i] = (char)ascii_lower(text[i]);
    copy[length] = '\0';
}

/* Takes the next item of a list with commas, without the spaces and quotes around it. */
static bool take_item(const char **list, char item[NAME_SIZE])
{
    *list += strspn(*list, ", \t\"'");
    size_t whole = strcspn(*list, ","), length = whole;
    while (length > 0 && strchr(" \t\"'", (*list)[length - 1]))
        length--;
    copy_in_lower_case(item, *list, length);
    *list += whole;
    return length > 0;
}

static bool has_name(const struct offered_counter *counter, const char *pattern)
{
    char name[NAME_SIZE];
    copy_in_lower_case(name, counter->name, strlen(counter->name));
    return glob_matches(pattern, name);
}

/* The offer keeps one copy of each name. */
static void add_wish(struct planner *planner, const struct offered_counter *counter,
                     bool is_optional)
{
    for (uint32_t i = 0; i < planner->wish_count; i++) {
        if (planner->wishes[i].counter->name == counter->name) {
            planner->wishes[i].is_optional &= is_optional;
            return;
        }
    }
    planner->has_too_many |= planner->wish_count == COUNTER_LIMIT;
    if (planner->wish_count < COUNTER_LIMIT)
        planner->wishes[planner->wish_count++] = (struct wish){counter, is_optional};
}

static bool wish_for_matches(struct planner *planner, const char *pattern, bool is_optional)
{
    bool is_found = false;
    ARRAY_FOR_EACH (counter, &planner->offer->counters) {
        if (has_name(counter, pattern)) {
            add_wish(planner, counter, is_optional);
            is_found = true;
        }
    }
    return is_found;
}

static void wish_automatically(struct planner *planner)
{
    for (size_t i = 0; i < counter_driver_count; i++) {
        const char *list = counter_drivers[i].automatic;
        char item[NAME_SIZE];
        if (!take_item(&list, item) || !wish_for_matches(planner, item, true))
            continue;
        while (take_item(&list, item))
            wish_for_matches(planner, item, true);
        return;
    }
    /* Shares tell most without a table. */
    for (int wants_share = 1; wants_share >= 0; wants_share--) {
        ARRAY_FOR_EACH (counter, &planner->offer->counters) {
            if (planner->wish_count < FALLBACK_COUNTERS &&
                (strcmp(counter->unit, "percent") == 0) == wants_share)
                add_wish(planner, counter, true);
        }
    }
}

static void read_wishes(struct planner *planner, const char *list)
{
    for (char item[NAME_SIZE]; take_item(&list, item);) {
        if (strcmp(item, "auto") == 0)
            wish_automatically(planner);
        else if (!wish_for_matches(planner, item, false))
            log_problem("This GPU has no counter \"%s\"; `drawprof counters` lists what it has.",
                        item);
    }
}

static bool try_to_add(const struct planner *planner, struct counter_set *set,
                       const struct offered_counter *counter, uint32_t wish)
{
    set->addresses[set->count] = counter->address;
    set->ids[set->count++] = wish;
    bool fits = planner->fits(planner->context, set);
    set->count -= !fits;
    return fits;
}

/* Adds all the wishes after `first` that fit. For now, the ids are the indices of wishes. */
static void fill(const struct planner *planner, struct counter_set *set, uint32_t first)
{
    for (uint32_t i = first + 1; i < planner->wish_count; i++) {
        if (planner->wishes[i].is_placed)
            continue;
        ARRAY_FOR_EACH (counter, &planner->offer->counters) {
            if (counter->name == planner->wishes[i].counter->name &&
                try_to_add(planner, set, counter, i))
                break;
        }
    }
}

/* Of the groups that have this counter, takes the one that allows most of the others. */
static void find_largest_set(const struct planner *planner, uint32_t wish, struct counter_set *best)
{
    ARRAY_FOR_EACH (counter, &planner->offer->counters) {
        if (counter->name != planner->wishes[wish].counter->name)
            continue;
        struct counter_set set = {0};
        if (try_to_add(planner, &set, counter, wish))
            fill(planner, &set, wish);
        if (set.count > best->count)
            *best = set;
    }
}

static void define_counters(struct planner *planner, struct counter_set *set)
{
    for (uint32_t i = 0; i < set->count; i++) {
        struct wish *wish = &planner->wishes[set->ids[i]];
        const struct offered_counter *counter = wish->counter;
        wish->is_placed = true;
        set->ids[i] = counters_define(
            (struct counter_record){0, SOURCE_HARDWARE, counter->name, counter->unit,
                                    counter->meaning, counter_unit_is_level(counter->unit)});
        planner->has_too_many |= set->ids[i] == NO_COUNTER;
    }
}

struct counter_plan *counter_plan_create(const char *wanted, const struct counter_offer *offer,
                                         counter_set_check *fits, const void *context)
{
    struct planner *planner = calloc(1, sizeof *planner); /* too large for a hook's stack */
    struct counter_plan *plan = calloc(1, sizeof *plan);
    if (!planner || !plan) {
        free(planner);
        free(plan);
        return NULL;
    }
    planner->offer = offer;
    planner->fits = fits;
    planner->context = context;
    read_wishes(planner, wanted);

    bool has_automatic_set = false;
    for (uint32_t i = 0; i < planner->wish_count; i++) {
        const struct wish *wish = &planner->wishes[i];
        if (wish->is_placed || (wish->is_optional && has_automatic_set))
            continue;
        if (plan->set_count == MAX_COUNTER_SETS) {
            planner->has_too_many = true;
            break;
        }
        struct counter_set *set = &plan->sets[plan->set_count];
        find_largest_set(planner, i, set);
        if (set->count == 0 && !wish->is_optional)
            log_problem("The counter \"%s\" is left out: it needs the GPU to do the same work "
                        "several times.",
                        wish->counter->name);
        define_counters(planner, set);
        has_automatic_set |= wish->is_optional && set->count > 0;
        plan->set_count += set->count > 0;
    }
    if (planner->has_too_many)
        log_problem("Some hardware counters are left out: the limit is %d, in %d sets.",
                    COUNTER_LIMIT, MAX_COUNTER_SETS);
    free(planner);
    if (plan->set_count > 0)
        return plan;
    free(plan);
    return NULL;
}

uint32_t counter_plan_turn(const struct counter_plan *plan, uint64_t n)
{
    uint64_t round = n / plan->set_count;
    return (uint32_t)((n + (hash_bytes(HASH_SEED, &round, sizeof round) >> 32)) % plan->set_count);
}

void counter_plan_announce(const struct counter_plan *plan)
{
    log_note("Hardware counters change what is measured: the GPU finishes each pass before the "
             "next, and its clocks may be held fixed. Take frame times from a run without them.");
    if (plan->set_count > 1)
        log_note("The hardware counters take turns over frames, in %u sets. Each is scaled up from "
                 "its own turns, and marked with ~.",
                 plan->set_count);
}

/* The sampled functions that a user means by a name. It needs the option `keeps_addresses`. */
#pragma once

#include "analysis/model/samples.h"

/* The time of the stacks that hold a function, or that a thread has. */
struct time_share {
    uint32_t index; /* in the call tree's functions or threads */
    bool is_inlined;
    struct sampled_time time;
};

typedef ARRAY(struct time_share) time_shares;

/* Largest first. */
void time_shares_sort(time_shares *shares);

/* Each list is sorted. */
struct function_choice {
    time_shares chosen;    /* the best match, with its overloads, instances and inlined copies */
    time_shares others;    /* that match too; or if none does, those with the nearest names */
    bool differs_in_types; /* from those that were typed */
};

/* `name` is one for name_query.h, which may follow `MODULE!`; or it is `MODULE+0xADDRESS`. */
void function_choice_init(struct function_choice *choice, const struct samples *samples,
                          const char *name);
void function_choice_finish(struct function_choice *choice);

/*
 * What each stage, zone, command, pass, pipeline and function gained between two moments of
 * reading. The profile keeps only their totals; whoever wants them by period takes a ledger along.
 * GPU times count for the period in which they were written, a frame or two late. So do samples,
 * which come in bursts: a rate of theirs must go by the time that they cover.
 */
#pragma once

#include "analysis/profile.h"

enum ledger_kind {
    LEDGER_STAGE,
    LEDGER_RUNNING, /* a thread's time on a core */
    LEDGER_ZONE,    /* its own time */
    LEDGER_CALL,
    LEDGER_PASS,
    LEDGER_PIPELINE,
    LEDGER_FUNCTION, /* its own running time */
    LEDGER_KIND_COUNT,
};

struct ledger_account {
    enum ledger_kind kind;
    uint32_t place;  /* the stage, or the index in the profile's or the call tree's array */
    uint32_t thread; /* among the tree's threads for a function, else the cpu_profile's */
    uint64_t count, ns;
};

/* Floats keep an hour of them small. */
struct ledger_gain {
    uint32_t account;
    float count, ms;
};

/* All zero is empty. */
struct ledger {
    ARRAY(struct ledger_account) accounts;
    ARRAY(struct ledger_gain) gains; /* the caller may remove them at any time */

    uint64_t sampled_from_ns, sampled_until_ns; /* of all samples so far */

    struct map accounts_by_key;
    uint64_t samples_seen;
};

/* Appends a gain for each account that has grown since the last call. A profile can have one
 * ledger. */
void ledger_advance(struct ledger *ledger, struct profile *profile);

/* NULL for one that has never gained anything. */
const struct ledger_account *ledger_find(const struct ledger *ledger, enum ledger_kind kind,
                                         size_t place, size_t thread);

void ledger_finish(struct ledger *ledger);

/* Each string is the profile's, or "" where it does not apply. A pipeline's name is its label. */
struct ledger_names {
    const char *name, *module, *thread;
};

struct ledger_names ledger_names_of(const struct ledger_account *account,
                                    const struct profile *profile);

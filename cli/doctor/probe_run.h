/*
 * One run of the probe (cli/doctor/probe/probe.h), in a process of its own since drivers can crash.
 * Only its capture proves that drawprof attached: the loader also lists layers that it then leaves
 * out.
 */
#pragma once

#include "analysis/profile.h"
#include "cli/doctor/checks.h"

enum trial_mode {
    TRIAL_PLAIN,    /* in the user's environment, without what `run` adds */
    TRIAL_PROFILED, /* as under `run`, with the default settings and no sampler */
    TRIAL_SAMPLED,  /* likewise, with the user's settings for the sample source */
};

struct trial_request {
    const char *folder; /* that holds the probe */
    enum trial_mode mode;
    const char *what;
    const char *argument; /* or NULL */
};

/* It must not be moved. */
struct trial {
    bool started;
    char failure[512]; /* how it ended, with its last words; "" if it ended well */
    ARRAY(char *) facts;
    bool recorded; /* else `profile` is not there */
    struct profile profile;
};

void trial_init(struct trial *trial, const struct checkup *checkup, struct trial_request request);
void trial_finish(struct trial *trial);

/* The value of the fact's occurrence `index`, or NULL. */
const char *trial_fact(const struct trial *trial, const char *name, size_t index);
bool trial_has_fact(const struct trial *trial, const char *name, const char *value);

/*
 * Runs a profiled trial and returns whether it worked. If it did not, says so under the name
 * `subject`, and whether the fault is drawprof's. The caller finishes the trial either way.
 */
bool trial_init_or_explain(struct trial *trial, struct checkup *checkup,
                           struct trial_request request, const char *subject);

/* Passes on what the library had to say, such as a feature that it turned off. */
void trial_say_notes(const struct trial *trial, struct checkup *checkup);

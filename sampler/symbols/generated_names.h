/*
 * Names the generated code in samples. What is learnt only after a sample has been sent goes to the
 * capture as a late name. Times are on os_monotonic_ns. One thread only.
 */
#pragma once

#include "sampler/symbols/name_sources.h"
#include "sampler/symbols/sampled_code.h"
#include "sampler/unwind/unwind.h"

/* Start from all zero. No file is read before the first look-up. */
struct generated_names {
    struct name_sources sources;
    struct code_blocks blocks;
    struct sampled_code sampled;
    uint64_t examined; /* so many blocks, with forgotten ones, were sent or need not be */

    uint64_t previous_round_ns, round_ns;
    bool is_following;
    bool lacks_name; /* of some sample since the last search */
    uint64_t next_search_ns, search_interval_ns;
    uint64_t replaced_ns;
};

void generated_names_finish(struct generated_names *names);

/* Reads what is new. Call it once a round, after all samples that were named have been sent. */
void generated_names_refresh(struct generated_names *names, const struct sampler_host *host);

/* Likewise after the last sample. */
void generated_names_end(struct generated_names *names, const struct sampler_host *host);

/* Whether the program may have put code of its own making there. */
bool frame_may_be_generated(const struct stack_frame *frame);

void generated_names_find(struct generated_names *names, const struct sampler_host *host,
                          uint64_t address, uint64_t time_ns, struct code_name *name);

/* Whether sampled code was just replaced by a name that only the time of a round can date. */
bool generated_names_need_short_rounds(const struct generated_names *names);

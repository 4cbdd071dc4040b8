/* Finds and follows the files in which this process names its generated code. One thread only. */
#pragma once

#include <limits.h>

#include "common/symbols/generated/jitdump.h"
#include "common/symbols/generated/perf_map.h"
#include "sampler/interface.h"

enum {
    MAX_JITDUMPS = 4 /* each compiler in a process may write its own */
};

struct found_jitdump {
    char path[PATH_MAX];
    uint64_t file_number;
    struct jitdump dump;
};

/* All zero has found none. */
struct name_sources {
    uint64_t process_start_ns;
    struct perf_map perf_map;
    struct found_jitdump jitdumps[MAX_JITDUMPS];
    size_t jitdump_count;
};

/* Looks for jitdump files, which takes as long as reading the process's map. */
void name_sources_search(struct name_sources *sources);

/* Adds the blocks that were named between two moments, and notes what is wrong with the files. */
void name_sources_read(struct name_sources *sources, const struct sampler_host *host,
                       uint64_t previous_ns, uint64_t now_ns, struct code_blocks *blocks);

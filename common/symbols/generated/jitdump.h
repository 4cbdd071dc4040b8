/*
 * Reads the names of generated code from a jitdump file, as Linux describes it in
 * tools/perf/Documentation/jitdump-specification.txt.
 */
#pragma once

#include "common/symbols/generated/name_file.h"

#define JITDUMP_NAME_FORMAT "jit-%u.dump"

/* All zero is a file that has not been seen. */
struct jitdump {
    struct name_file file;
    bool has_other_clock;
    const char *problem; /* NULL, or what is wrong with the file, in words that follow its path */
};

/* Adds the blocks that are new in the file. */
void jitdump_update(struct jitdump *dump, const char *path, const struct name_file_look *look,
                    struct code_blocks *blocks);

/* Finds the function of a frame. It reads files, so it can be slow. One thread only. */
#pragma once

#include "common/symbols/linux/symbol_table.h"
#include "sampler/interface.h"
#include "sampler/symbols/linux/perf_map.h"
#include "sampler/unwind/unwind.h"

struct module_symbols {
    const struct module *module; /* NULL until they are loaded */
    struct elf_file file;
    void *vdso_copy;
    struct symbol_table table;
};

struct namer {
    const struct sampler_host *host;
    ARRAY(struct module_symbols) modules; /* by index */
    struct perf_map perf_map;
    bool perf_map_is_fresh;
};

struct function_identity {
    uint64_t offset;    /* of its start, or 0 if that is not known */
    const char *symbol; /* or ""; holds until namer_refresh */
    enum stage stage;   /* of the command that it wraps, or else `app` */
};

/* Start from all zero, with `host` set. */
void namer_finish(struct namer *namer);

/* Lets the next look-up see new lines of the perf map, and drops what was unloaded. */
void namer_refresh(struct namer *namer);

struct function_identity namer_find(struct namer *namer, const struct frame *frame);

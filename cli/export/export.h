/* The formats of `drawprof export`. */
#pragma once

#include "analysis/profile.h"
#include "cli/captures/output.h"
#include "common/stacks/call_tree.h"

struct export_request {
    const char *capture; /* or NULL for the newest */
    const char *output;  /* or NULL for standard output */
    struct profile_options options;
    struct tree_filter filter;
};

/* Exits with a message if it fails. */
typedef void exporter(const struct export_request *request);

exporter export_folded, export_functions, export_perfetto, export_trace, export_csv, export_seconds;

/* Whether --thread takes this one. The check fails with a message if it takes none. */
bool export_takes_thread(const struct export_request *request, const struct cpu_thread *thread);
void export_check_thread(const struct export_request *request, const struct cpu_profile *cpu);

/* For formats that have no field for what the capture lacks or estimates. */
void export_tell_warnings(const struct profile *profile);

/* The formats of `drawprof export`. */
#pragma once

#include <stdio.h>

#include "analysis/options.h"
#include "stacks/call_tree.h"

struct export_request {
    const char *capture; /* or NULL for the newest */
    const char *output;  /* or NULL for standard output */
    struct profile_options options;
    struct tree_filter filter;
};

/* Exits with a message if it fails. */
typedef void exporter(const struct export_request *request);

exporter export_folded, export_functions;

/* Open it only once the capture has proved readable, so that a failure overwrites nothing. */
FILE *export_open(const struct export_request *request);
void export_close(const struct export_request *request, FILE *out);

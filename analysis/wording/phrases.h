/* Small pieces of the sentences in verdicts and hitches. Each returns its text by value. */
#pragma once

#include <stdbool.h>

#include "common/capture/stage.h"
#include "common/util/text.h"

struct words {
    char text[96];
};

/* "0.42", "16.7", "120" */
struct words words_ms(double ms);

/* "25.2 MB" */
struct words words_bytes(double bytes);

/* A function's short name, cut to fit. */
struct words words_function(const char *name);

/* The API stage with the most time. */
enum stage longest_api_stage(const double stage_ms[STAGE_COUNT], bool with_waits);

/* Small pieces of the sentences in verdicts and hitches. Each returns its text by value. */
#pragma once

#include "common/util/text.h"

struct words {
    char text[96];
};

/* "0.42", "16.7", "120" */
struct words words_ms(double ms);

/* "25.2 MB" */
struct words words_bytes(double bytes);

/* A function's short name, cut to fit. An address at its end stays. */
struct words words_function(const char *name);

#pragma once

#include "tests/sampler/stub_driver.h"

enum {
    DEPTH = 300 /* more than a sample holds */
};

/* Defines a function that runs for `rounds` rounds of a loop, `depth` calls down. */
#define DEEP_WORK(name)                                                          \
    __attribute__((noinline, used)) static void name(int depth, unsigned rounds) \
    {                                                                            \
        if (depth)                                                               \
            name(depth - 1, rounds);                                             \
        for (volatile unsigned i = 0; !depth && i < rounds; i++)                 \
            continue;                                                            \
        __asm__ volatile("");                                                    \
    }

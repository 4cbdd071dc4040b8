#include "analysis/model/checked_alloc.h"

#include <stdio.h>
#include <stdlib.h>

void must_fail(void)
{
    fputs("drawprof: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

#include "common/util/checked_alloc.h"

#include <stdio.h>
#include <stdlib.h>

void exit_out_of_memory(void)
{
    fputs("drawprof: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

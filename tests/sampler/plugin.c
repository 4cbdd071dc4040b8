#include "tests/sampler/work.h"

EXPORT double run_core(double ms);

ON_STACK static double CORE_FUNCTION(double ms)
{
    return burn(ms);
}

double run_core(double ms)
{
    return CORE_FUNCTION(ms);
}

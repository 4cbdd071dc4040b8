#include <drawprof.h>

__attribute__((visibility("default"))) void plugin_run(void);

void plugin_run(void)
{
    DRAWPROF_FUNCTION_ZONE();
}

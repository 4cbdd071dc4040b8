#include "gl_shim/hooks.h"

struct zone gl_zone_begin(uint32_t command)
{
    return zone_begin(command);
}

void gl_zone_end(struct zone zone, uint32_t command)
{
    zone_end(zone, command);
}

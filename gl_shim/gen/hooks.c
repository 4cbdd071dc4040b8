#include "gl_shim/gen/hooks.h"

struct call_timer gl_call_timer_start(uint32_t command)
{
    return call_timer_start(command);
}

void gl_call_timer_stop(struct call_timer timer, uint32_t command)
{
    call_timer_stop(timer, command);
}

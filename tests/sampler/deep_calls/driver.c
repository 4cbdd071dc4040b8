#include "tests/sampler/deep_calls/deep_work.h"

DEEP_WORK(driver_work)

unsigned eglSwapBuffers(void *display, void *surface)
{
    return display && surface;
}

void glClear(unsigned rounds)
{
    driver_work(DEPTH, rounds);
}

#include "tests/sampler/stub_driver.h"

unsigned eglSwapBuffers(void *display, void *surface)
{
    return display && surface;
}

void glClear(unsigned rounds)
{
    for (volatile unsigned i = 0; i < rounds; i++)
        continue;
}

/* Just enough of a GL driver to start a recording and to end frames, with no threads of its own. */
#pragma once

#include "common/util/macros.h"

#ifdef __cplusplus
extern "C" {
#endif

EXPORT unsigned eglSwapBuffers(void *display, void *surface);

/* Runs for `rounds` rounds of a loop. */
EXPORT void glClear(unsigned rounds);

#ifdef __cplusplus
}
#endif

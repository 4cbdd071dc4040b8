/* Answers dlsym for the names of wrapped commands. */
#pragma once

#include <stdbool.h>

/*
 * False if dlsym should get the call as it is. Else `*answer` is a wrapper, or what `caller` would
 * have got without drawprof, and dlerror agrees with it.
 */
bool dlsym_answer_gl(void *handle, const char *name, const void *caller, void **answer);

/* Commands newer than this build. They pass straight through, and the report names them. */
#pragma once

#include <stdbool.h>

void unknown_commands_note(const char *name);

/* Whether one of them may begin or end a render pass behind the layer's back. */
bool unknown_commands_shape_passes(void);

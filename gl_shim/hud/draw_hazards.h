/* What of the program's a draw would disturb for good, although all state is put back. */
#pragma once

#include "gl_shim/state/driver.h"

/* Whether a query or transform feedback is active. For ES, and for GL from 4.3. */
bool gl_hud_draw_would_be_counted(const struct gl_driver *driver);

/* Whether the shaders in use have subroutines, whose choice each glUseProgram resets. */
bool gl_hud_draw_would_reset_subroutines(const struct gl_driver *driver);

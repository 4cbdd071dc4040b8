/* All that the generated wrappers call. gl_shim/gen/gl_hooks.py says which calls what. */
#pragma once

#include <stdlib.h>

#include "common/os/lock.h"
#include "common/os/process.h"
#include "gl_shim/loader/entry.h"
#include "gl_shim/state/context.h"
#include "gl_shim/state/display_list.h"
#include "gl_shim/state/framebuffer.h"
#include "gl_shim/state/image.h"
#include "gl_shim/state/label.h"
#include "gl_shim/state/pixels.h"
#include "gl_shim/state/program.h"
#include "gl_shim/state/shader.h"
#include "gl_shim/state/swap_interval.h"
#include "gl_shim/timing/pass_tracker.h"
#include "gl_shim/timing/query_guard.h"
#include "gl_shim/timing/submit_hooks.h"
#include "gl_shim/winsys/wgl.h"
#include "runtime/calls/call_timer.h"
#include "runtime/hud/panel.h"
#include "runtime/recorder/frame_ends.h"

/* A timer that is not inlined, for the thousands of commands that few programs call often. */
struct call_timer gl_call_timer_start(uint32_t command);
void gl_call_timer_stop(struct call_timer timer, uint32_t command);

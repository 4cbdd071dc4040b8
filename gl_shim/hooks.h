/* All that the generated wrappers call. gl_shim/gen/gl_hooks.py says which calls what. */
#pragma once

#include "gl_shim/context.h"
#include "gl_shim/display_list.h"
#include "gl_shim/entry.h"
#include "gl_shim/framebuffer.h"
#include "gl_shim/image.h"
#include "gl_shim/label.h"
#include "gl_shim/pixels.h"
#include "gl_shim/program.h"
#include "gl_shim/query_guard.h"
#include "gl_shim/shader.h"
#include "gl_shim/submit.h"
#include "gl_shim/work.h"
#include "runtime/calls/call_timer.h"
#include "runtime/recorder/frames.h"

/* A timer that is not inlined, for the thousands of commands that few programs call often. */
struct call_timer gl_call_timer_start(uint32_t command);
void gl_call_timer_stop(struct call_timer timer, uint32_t command);

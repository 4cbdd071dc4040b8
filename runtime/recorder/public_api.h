/*
 * The functions that programs reach through drawprof.h. Each API's part joins from a constructor
 * with PUBLIC_API_JOIN_PRIORITY; programs get the table after that.
 */
#pragma once

#include "include/drawprof.h"

#define PUBLIC_API_JOIN_PRIORITY 200

/* A GPU zone's begin that no part has filled in returns 0, so its end is never called. */
extern struct drawprof_table public_api;

/* Ends a frame, as a present does. Takes locks. */
void public_api_mark_frame(void);

/*
 * The functions that programs reach through drawprof.h. Each API's part joins from a constructor
 * with USER_TABLE_JOIN_PRIORITY; programs get the table after that.
 */
#pragma once

#include "include/drawprof.h"

#define USER_TABLE_JOIN_PRIORITY 200

/* A GPU zone's begin that no part has filled in returns 0, so its end is never called. */
extern struct drawprof_table user_table;

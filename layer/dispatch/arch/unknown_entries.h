/*
 * Entry points for commands of any signature. Number N calls unknown_command_enter with N and the
 * command's first argument, and jumps where that says, with all arguments as it found them.
 */
#pragma once

#define UNKNOWN_ENTRY_COUNT 1024
#define UNKNOWN_ENTRY_SIZE 16

#ifndef __ASSEMBLER__
#include <vulkan/vulkan_core.h>

#include "common/util/macros.h"

extern HIDDEN const char unknown_entries[UNKNOWN_ENTRY_COUNT][UNKNOWN_ENTRY_SIZE];

HIDDEN PFN_vkVoidFunction unknown_command_enter(unsigned number, void *first_argument);
#endif

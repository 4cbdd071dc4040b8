/* pNext chains, which belong to the program and may lie in read-only memory. */
#pragma once

#include <vulkan/vulkan_core.h>

#include "common/util/arena.h"

const void *chain_find(const void *chain, VkStructureType type);

/*
 * Replaces `*chain` by a copy of it up to the structure of that type, and returns that structure's
 * copy for editing. NULL, with nothing changed, if there is no memory or an unknown structure is in
 * the way.
 */
void *chain_copy_to_edit(const void **chain, struct arena *arena, VkStructureType type);

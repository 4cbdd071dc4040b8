/* Commands newer than this build. They pass through, and the report names those that are called. */
#pragma once

#include "layer/dispatch/device.h"

/* What to hand out in place of `below`. */
PFN_vkVoidFunction unknown_command_wrap(struct device *device, const char *name,
                                        PFN_vkVoidFunction below);

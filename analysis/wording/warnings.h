/* Puts into words what a capture lacks, dropped or only estimates. */
#pragma once

#include "analysis/profile.h"

void warnings_gather(struct profile *profile);

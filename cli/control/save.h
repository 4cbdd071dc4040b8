/* A copy of a capture that stays as it is: plain records, with an end, and never pruned. */
#pragma once

/* Never overwrites. On failure it leaves no file, says why and exits 1. */
void save_capture(const char *capture_path, const char *out_path);

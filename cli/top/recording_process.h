/* Finding out which process writes which capture. */
#pragma once

#include "common/os/file.h"

bool recording_process_exists(uint32_t pid);

/* The capture that this process or one of its descendants has open, such as a launcher's child. */
bool recording_process_find_capture(uint32_t pid, char path[PATH_MAX]);

/* False also where that cannot be seen, as for a process in another container. */
bool recording_process_writes(uint32_t pid, struct os_file_status file);

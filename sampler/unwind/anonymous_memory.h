/* Asks the system about one page, which costs far less than reading the process's map. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whether the address lies in private memory that no file backs. False if that is not known. */
bool memory_is_anonymous(uintptr_t address);

/* Numbers the labels that records refer to. Any thread; takes a lock, so not on the draw path. */
#pragma once

#include <stdint.h>

/* For the program's own labels, which may be endless. Returns 0 once their share is used up. */
uint32_t names_add_label(const char *text);

/* For names that drawprof makes up. They have room of their own, so they can stand in for labels.
 */
uint32_t names_add(const char *text);

/*
 * NVIDIA's sensors. NVML keeps descriptors, and the program or an overlay may use it too, so it
 * runs on a thread that has the program's.
 */
#pragma once

/* Once, on a thread of the program. NVML is loaded at the first reading. */
void nvml_start(void);

/* Does nothing without nvml_start. `pci_address` may be "", and must last. */
void nvml_ask_for_reading(const char *pci_address);

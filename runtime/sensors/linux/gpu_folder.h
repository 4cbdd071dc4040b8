/* Finds the GPU that the program uses in sysfs, by files that wake no device. */
#pragma once

#include <limits.h>
#include <stdint.h>

struct gpu_folder {
    unsigned candidates; /* the rest holds only if this is 1 */
    char path[PATH_MAX]; /* a DRM card, or off the PCI bus a devfreq device */
    char pci_address[32];
};

/* Takes the numbers of sensors_name_gpu. `process` is /proc/self. */
void gpu_folder_find(struct gpu_folder *found, const char *sysfs, const char *process,
                     uint32_t vendor, uint32_t device);

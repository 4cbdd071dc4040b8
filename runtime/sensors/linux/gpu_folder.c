#include "runtime/sensors/linux/gpu_folder.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/counters/vendors.h"
#include "common/os/file.h"
#include "common/os/linux/procfs.h"
#include "common/util/text.h"

struct search {
    struct gpu_folder *found;
    char folder[PATH_MAX]; /* that is being listed */
    char descriptors[PATH_MAX];
    uint32_t vendor, device;
    bool must_be_open;
};

struct open_check {
    const char *descriptors, *card;
    bool is_open;
};

static uint32_t read_id(const char *card, const char *name)
{
    char path[PATH_MAX + 32], text[32];
    snprintf(path, sizeof path, "%s/device/%s", card, name);
    return procfs_read(path, text, sizeof text) > 0 ? (uint32_t)strtoul(text, NULL, 16) : 0;
}

/* The last part of where a link leads, if that begins with `start`. */
static const char *read_link(const char *folder, const char *name, const char *start,
                             char target[PATH_MAX])
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    ssize_t length = readlink(path, target, PATH_MAX - 1);
    target[MAX(length, 0)] = '\0';
    return length > 0 && strncmp(target, start, strlen(start)) == 0 ? os_file_name_of(target)
                                                                    : NULL;
}

static void check_descriptor(const char *name, void *context)
{
    struct open_check *check = context;
    char target[PATH_MAX], path[2 * PATH_MAX + 32];
    const char *node = read_link(check->descriptors, name, "/dev/dri/", target);
    if (node) {
        snprintf(path, sizeof path, "%s/device/drm/%s", check->card, node);
        check->is_open |= os_file_kind_of(path) != OS_FILE_MISSING;
    }
}

static void take(struct gpu_folder *found, const char *path)
{
    char target[PATH_MAX];
    found->candidates++;
    snprintf(found->path, sizeof found->path, "%s", path);
    snprintf(found->pci_address, sizeof found->pci_address, "%.31s",
             read_link(path, "device", "", target) ?: "");
}

static void visit_card(const char *name, void *context)
{
    struct search *search = context;
    char card[PATH_MAX];
    struct text path = TEXT_IN(card);
    text_append(&path, "%s/%s", search->folder, name);
    /* Those with a dash are its connectors. */
    if (strncmp(name, "card", strlen("card")) != 0 || strchr(name, '-') ||
        read_id(card, "vendor") != search->vendor ||
        (search->device && read_id(card, "device") != search->device))
        return;
    struct open_check check = {search->descriptors, card, !search->must_be_open};
    if (search->must_be_open)
        os_list_folder(search->descriptors, check_descriptor, &check);
    if (check.is_open)
        take(search->found, card);
}

static void visit_devfreq(const char *name, void *context)
{
    struct search *search = context;
    char device[PATH_MAX];
    struct text path = TEXT_IN(device);
    text_append(&path, "%s/%s", search->folder, name);
    if (strstr(name, "gpu") || strstr(name, "mali"))
        take(search->found, device);
}

void gpu_folder_find(struct gpu_folder *found, const char *sysfs, const char *process,
                     uint32_t vendor, uint32_t device)
{
    *found = (struct gpu_folder){0};
    struct search search = {found, .vendor = vendor, .device = device};
    bool is_pci = vendor == VENDOR_AMD || vendor == VENDOR_INTEL || vendor == VENDOR_NVIDIA;
    struct text folder = TEXT_IN(search.folder), descriptors = TEXT_IN(search.descriptors);
    text_append(&folder, "%s/class/%s", sysfs, is_pci ? "drm" : "devfreq");
    text_append(&descriptors, "%s/fd", process);
    os_list_folder(search.folder, is_pci ? visit_card : visit_devfreq, &search);

    unsigned alike = found->candidates;
    if (is_pci && alike > 1) {
        found->candidates = 0;
        search.must_be_open = true;
        os_list_folder(search.folder, visit_card, &search);
        found->candidates = found->candidates ?: alike;
    }
}

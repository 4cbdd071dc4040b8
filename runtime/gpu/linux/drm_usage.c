#include "runtime/gpu/linux/drm_usage.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/os/linux/procfs.h"
#include "runtime/gpu/system_usage.h"
#include "runtime/process/record_queue.h"

/* A game may hold thousands of descriptors, so they are not listed at every snapshot. */
#define SEARCH_INTERVAL_NS (10 * NS_PER_S)

struct totals {
    size_t count;
    struct drm_usage_record records[DRM_MAX_CLIENTS * DRM_MAX_GAUGES];
};

static bool read_client(const char *process, int fd, struct drm_client *client)
{
    char path[PATH_MAX], text[4096];
    snprintf(path, sizeof path, "%s/fdinfo/%d", process, fd);
    return procfs_read(path, text, sizeof text) > 0 && drm_fdinfo_parse(text, client);
}

static bool is_known(const struct drm_usage *usage, const struct drm_client *client)
{
    for (size_t i = 0; i < usage->client_count; i++) {
        if (usage->clients[i].identity == client->identity)
            return true;
    }
    return false;
}

static void search(struct drm_usage *usage, const char *process)
{
    static const char device_folder[] = "/dev/dri/";
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/fd", process);
    DIR *listing = opendir(path);
    if (!listing)
        return;

    for (const struct dirent *entry;
         usage->client_count < DRM_MAX_CLIENTS && (entry = readdir(listing));) {
        char target[sizeof device_folder] = "";
        struct drm_client *client = &usage->clients[usage->client_count];
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (readlinkat(dirfd(listing), entry->d_name, target, sizeof target - 1) > 0 &&
            strcmp(target, device_folder) == 0 && read_client(process, fd, client) &&
            !is_known(usage, client))
            usage->fds[usage->client_count++] = fd;
    }
    closedir(listing);
}

static void add_to_totals(struct totals *totals, struct drm_usage_record part)
{
    if (part.amount == NOT_MEASURED)
        return;
    for (struct drm_usage_record *sum = totals->records; sum < totals->records + totals->count;
         sum++) {
        if (sum->is_memory == part.is_memory && !strcmp(sum->name, part.name) &&
            !strcmp(sum->driver, part.driver)) {
            sum->amount += part.amount;
            return;
        }
    }
    totals->records[totals->count++] = part;
}

/* Some drivers list an engine only once it has been used. */
static struct drm_gauge earlier_gauge(const struct drm_client *client, const struct drm_gauge *now)
{
    for (const struct drm_gauge *gauge = client->gauges;
         gauge < client->gauges + client->gauge_count; gauge++) {
        if (!gauge->is_memory && strcmp(gauge->name, now->name) == 0)
            return *gauge;
    }
    struct drm_gauge unused = *now;
    unused.amount = now->amount == NOT_MEASURED ? NOT_MEASURED : 0;
    return unused;
}

/* False if the descriptor is no longer that client. */
static bool advance_client(struct drm_client *client, const char *process, int fd,
                           uint64_t elapsed_ns, uint64_t amounts[DRM_MAX_GAUGES])
{
    struct drm_client now;
    if (!read_client(process, fd, &now) || now.identity != client->identity)
        return false;
    for (size_t i = 0; i < now.gauge_count; i++) {
        amounts[i] = now.gauges[i].amount;
        if (!now.gauges[i].is_memory) {
            struct drm_gauge before = earlier_gauge(client, &now.gauges[i]);
            amounts[i] = drm_gauge_advance(&before, &now.gauges[i], elapsed_ns);
            now.gauges[i] = before;
        }
    }
    *client = now;
    return true;
}

void drm_usage_read(struct drm_usage *usage, const char *process, uint64_t now_ns,
                    void (*report)(const struct drm_usage_record *record))
{
    struct totals totals = {0};
    uint64_t elapsed_ns = now_ns - usage->read_at_ns;
    size_t kept = 0;
    for (size_t i = 0; i < usage->client_count; i++) {
        uint64_t amounts[DRM_MAX_GAUGES];
        struct drm_client *client = &usage->clients[kept];
        usage->fds[kept] = usage->fds[i];
        memmove(client, &usage->clients[i], sizeof *client);
        if (!advance_client(client, process, usage->fds[kept], elapsed_ns, amounts)) {
            usage->next_search_ns = now_ns;
            continue;
        }
        for (size_t k = 0; k < client->gauge_count; k++)
            add_to_totals(&totals, (struct drm_usage_record){client->driver, client->gauges[k].name,
                                                             client->gauges[k].is_memory,
                                                             amounts[k], elapsed_ns});
        kept++;
    }
    for (size_t i = 0; i < totals.count; i++)
        report(&totals.records[i]);

    usage->client_count = kept;
    usage->read_at_ns = now_ns;
    if (now_ns >= usage->next_search_ns) {
        search(usage, process);
        usage->next_search_ns = now_ns + SEARCH_INTERVAL_NS;
    }
}

static void send_drm_usage(const struct drm_usage_record *record)
{
    record_queue_send(RECORD_DRM_USAGE, drm_usage_record_code, record);
}

void system_usage_record(uint64_t now_ns)
{
    static struct drm_usage usage;
    drm_usage_read(&usage, "/proc/self", now_ns, send_drm_usage);
}

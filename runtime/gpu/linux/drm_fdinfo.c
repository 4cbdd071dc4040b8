#include "runtime/gpu/linux/drm_fdinfo.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/capture/format.h"
#include "common/util/hash.h"
#include "common/util/macros.h"

enum field {
    CAPACITY,
    BUSY_TIME,
    CYCLES,
    TOTAL_CYCLES,
    RESIDENT,
    ALLOCATED
};

/* A longer prefix comes before one that it begins with. */
static const struct {
    const char *prefix;
    enum field field;
} keys[] = {
    {"drm-engine-capacity-", CAPACITY},  {"drm-engine-", BUSY_TIME},  {"drm-cycles-", CYCLES},
    {"drm-total-cycles-", TOTAL_CYCLES}, {"drm-resident-", RESIDENT}, {"drm-memory-", RESIDENT},
    {"drm-total-", ALLOCATED},
};

static struct drm_gauge *gauge_named(struct drm_client *client, const char *name, bool is_memory)
{
    for (size_t i = 0; i < client->gauge_count; i++) {
        if (client->gauges[i].is_memory == is_memory && strcmp(client->gauges[i].name, name) == 0)
            return &client->gauges[i];
    }
    if (client->gauge_count == DRM_MAX_GAUGES)
        return NULL;
    struct drm_gauge *gauge = &client->gauges[client->gauge_count++];
    *gauge = (struct drm_gauge){"", is_memory, NOT_MEASURED, false, 1, NOT_MEASURED, NOT_MEASURED};
    snprintf(gauge->name, sizeof gauge->name, "%s", name);
    return gauge;
}

static void set_field(struct drm_client *client, enum field field, const char *name,
                      const char *value)
{
    char *unit;
    uint64_t number = strtoull(value, &unit, 10);
    struct drm_gauge *gauge =
        *value >= '0' && *value <= '9' ? gauge_named(client, name, field >= RESIDENT) : NULL;
    if (!gauge)
        return;

    if (field == CAPACITY) {
        gauge->capacity = MAX(number, 1);
    } else if (field == CYCLES) {
        gauge->cycles = number;
    } else if (field == TOTAL_CYCLES) {
        gauge->total_cycles = number;
    } else if (field != ALLOCATED || !gauge->is_resident) {
        gauge->amount = number << (strstr(unit, "KiB") ? 10 : strstr(unit, "MiB") ? 20 : 0);
        gauge->is_resident = field == RESIDENT;
    }
}

static void parse_line(struct drm_client *client, const char *start, size_t length)
{
    char line[160], key[DRM_NAME_SIZE], value[DRM_NAME_SIZE];
    snprintf(line, sizeof line, "%.*s", (int)MIN(length, sizeof line), start);
    if (sscanf(line, "%47[^:]: %47[^\n]", key, value) != 2)
        return;

    if (strcmp(key, "drm-driver") == 0)
        memcpy(client->driver, value, sizeof client->driver);
    if (strcmp(key, "drm-driver") == 0 || strcmp(key, "drm-pdev") == 0 ||
        strcmp(key, "drm-client-id") == 0)
        client->identity += hash_bytes(HASH_SEED, value, strlen(value));
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (strncmp(key, keys[i].prefix, strlen(keys[i].prefix)) == 0) {
            set_field(client, keys[i].field, key + strlen(keys[i].prefix), value);
            return;
        }
    }
}

bool drm_fdinfo_parse(const char *text, struct drm_client *client)
{
    *client = (struct drm_client){0};
    while (*text) {
        size_t length = strcspn(text, "\n");
        parse_line(client, text, length);
        text += length + (text[length] == '\n');
    }
    return client->driver[0];
}

/* The kernel allows a count to step back for a while; the larger one stands until it catches up. */
static uint64_t advance(uint64_t *before, uint64_t now)
{
    uint64_t delta = *before == NOT_MEASURED ? 0 : subtract_or_zero(now, *before);
    *before = *before == NOT_MEASURED ? now : *before + delta;
    return delta;
}

uint64_t drm_gauge_advance(struct drm_gauge *before, const struct drm_gauge *now,
                           uint64_t elapsed_ns)
{
    if (now->amount != NOT_MEASURED)
        return advance(&before->amount, now->amount) / now->capacity;
    if (now->cycles == NOT_MEASURED || now->total_cycles == NOT_MEASURED)
        return NOT_MEASURED;

    double busy = (double)advance(&before->cycles, now->cycles) / (double)now->capacity;
    double total = (double)advance(&before->total_cycles, now->total_cycles);
    return total > 0 ? (uint64_t)(MIN(busy / total, 1) * (double)elapsed_ns) : 0;
}

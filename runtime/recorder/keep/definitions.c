#include "runtime/recorder/keep/definitions.h"

#include <stdlib.h>
#include <string.h>

#include "common/capture/record_class.h"
#include "common/capture/records_cpu.h"
#include "common/capture/records_gpu.h"
#include "common/capture/records_sample.h"
#include "common/capture/records_zone.h"
#include "common/util/array.h"

/* Half of a limit is left after forgetting, and is more than is alive at once. */
static const struct {
    uint32_t kind, limit;
} kinds[DEFINITION_KIND_COUNT] = {
    {RECORD_THREAD, 4 * THREAD_LIMIT}, {RECORD_SAMPLED_THREAD, 16384},
    {RECORD_USER_ZONE, 32768},         {RECORD_DISPLAY, 1024},
    {RECORD_GPU_QUEUE, 4096},          {RECORD_PIPELINE, 65536},
    {RECORD_PIPELINE_NAME, 16384},     {RECORD_PIPELINE_STATISTICS, 16384},
};

struct definition {
    uint64_t last_use;
    uint32_t kind;
    uint32_t segments[2]; /* the latest that have it; late events go to an earlier one */
    uint32_t size;
    uint8_t fields[];
};

static struct definition *definition_in(uint64_t value)
{
    return (struct definition *)(uintptr_t)value;
}

static void use(struct definitions *definitions, uint64_t key, const struct definition_user *user)
{
    const uint64_t *value = map_find(&definitions->by_key, key);
    if (!value)
        return;
    struct definition *found = definition_in(*value);
    found->last_use = ++definitions->uses;
    if (user->segment && found->segments[user->segment % 2] == user->segment)
        return;

    struct record record = {found->kind, {found->fields, found->fields + found->size}};
    struct user_zone_record zone;
    if (found->kind == RECORD_USER_ZONE && record_decode(&record, user_zone_record_code, &zone)) {
        use(definitions, definition_key(RECORD_THREAD, zone.thread, 0), user);
        use(definitions, definition_key(RECORD_USER_ZONE, zone.thread, zone.parent), user);
    }
    if (user->segment) {
        found->segments[user->segment % 2] = user->segment;
        user->write(user->context, &record);
    }
}

struct candidate {
    uint64_t last_use, key;
};

static int compare_oldest_first(const void *a, const void *b)
{
    const struct candidate *first = a, *second = b;
    return COMPARE(first->last_use, second->last_use);
}

static bool forget_half(struct definitions *definitions, size_t kind_index)
{
    ARRAY(struct candidate) candidates = {0};
    if (!ARRAY_RESERVE(&candidates, definitions->counts[kind_index]) || !candidates.items)
        return false;
    MAP_FOR_EACH (entry, &definitions->by_key) {
        const struct definition *each = definition_in(entry->value);
        if (each->kind == kinds[kind_index].kind)
            candidates.items[candidates.count++] = (struct candidate){each->last_use, entry->key};
    }
    ARRAY_SORT(&candidates, compare_oldest_first);
    candidates.count /= 2;
    ARRAY_FOR_EACH (candidate, &candidates) {
        free(definition_in(*map_find(&definitions->by_key, candidate->key)));
        map_remove(&definitions->by_key, candidate->key);
        definitions->counts[kind_index]--;
    }
    ARRAY_FINISH(&candidates);
    return true;
}

bool definitions_add(struct definitions *definitions, const struct record *definition,
                     const struct definition_user *user)
{
    size_t index = 0;
    while (index + 1 < COUNT_OF(kinds) && kinds[index].kind != definition->kind)
        index++;
    if (definitions->counts[index] >= kinds[index].limit && !forget_half(definitions, index))
        return false;

    size_t size = (size_t)(definition->fields.end - definition->fields.position);
    uint64_t key = definition_key_of(definition);
    struct definition *copy = calloc(1, sizeof *copy + size);
    uint64_t *value = copy ? map_insert(&definitions->by_key, key) : NULL;
    if (!value) {
        free(copy);
        return false;
    }
    copy->kind = definition->kind;
    copy->size = (uint32_t)size;
    memcpy(copy->fields, definition->fields.position, size);
    definitions->counts[index] += *value == 0;
    free(definition_in(*value));
    *value = (uintptr_t)copy;
    use(definitions, key, user);
    return true;
}

static void use_id(struct definitions *definitions, uint32_t kind, uint32_t id,
                   const struct definition_user *user)
{
    use(definitions, definition_key(kind, id, 0), user);
}

static void use_pipeline(struct definitions *definitions, uint32_t id,
                         const struct definition_user *user)
{
    use_id(definitions, RECORD_PIPELINE, id, user);
    use_id(definitions, RECORD_PIPELINE_NAME, id, user);
    use_id(definitions, RECORD_PIPELINE_STATISTICS, id, user);
}

static void provide_for_lists(struct definitions *definitions, const struct record *event,
                              const struct definition_user *user)
{
    union {
        struct samples_record samples;
        struct gpu_draw_sums_record draws;
        struct user_zone_sums_record zones;
    } as;
    uint32_t kind = event->kind;
    if (kind == RECORD_SAMPLES && record_decode(event, samples_record_code, &as)) {
        for (uint32_t i = 0; i < as.samples.count; i++)
            use_id(definitions, RECORD_SAMPLED_THREAD, as.samples.samples[i].thread, user);
    } else if (kind == RECORD_GPU_DRAW_SUMS &&
               record_decode(event, gpu_draw_sums_record_code, &as)) {
        for (uint32_t i = 0; i < as.draws.count; i++)
            use_pipeline(definitions, as.draws.sums[i].pipeline, user);
    } else if (kind == RECORD_USER_ZONE_SUMS &&
               record_decode(event, user_zone_sums_record_code, &as)) {
        for (uint32_t i = 0; i < as.zones.sum_count; i++)
            use(definitions,
                definition_key(RECORD_USER_ZONE, as.zones.thread, as.zones.sums[i].zone), user);
    }
}

void definitions_provide(struct definitions *definitions, const struct record *event,
                         const struct definition_user *user)
{
    /* Most events begin with the number of what they are about. */
    struct codec fields = event->fields;
    uint32_t id = (uint32_t)codec_read_varint(&fields);
    struct surface_record surface;
    struct frame_record frame;
    switch (event->kind) {
    case RECORD_THREAD_SLICE:
    case RECORD_THREAD_FRAME:
    case RECORD_SLOW_CALL:
    case RECORD_SHORT_CALLS:
        use_id(definitions, RECORD_THREAD, id, user);
        break;
    case RECORD_LONG_USER_ZONE:
        use(definitions, definition_key(RECORD_USER_ZONE, id, (uint32_t)codec_read_varint(&fields)),
            user);
        break;
    case RECORD_GPU_SPANS:
        use_id(definitions, RECORD_GPU_QUEUE, id, user);
        break;
    case RECORD_PIPELINE_FIRST_USE:
    case RECORD_GPU_COSTLY_DRAW:
        use_pipeline(definitions, id, user);
        break;
    case RECORD_SURFACE:
        if (record_decode(event, surface_record_code, &surface) && surface.frames > 0)
            definitions->main_surface = id;
        use_id(definitions, RECORD_DISPLAY, id, user);
        break;
    case RECORD_FRAME:
        if (record_decode(event, frame_record_code, &frame))
            use_id(definitions, RECORD_THREAD, frame.thread, user);
        use_id(definitions, RECORD_DISPLAY, definitions->main_surface, user);
        break;
    default:
        provide_for_lists(definitions, event, user);
    }
}

void definitions_finish(struct definitions *definitions)
{
    MAP_FOR_EACH (entry, &definitions->by_key)
        free(definition_in(entry->value));
    map_finish(&definitions->by_key);
}

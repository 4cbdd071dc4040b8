#include "layer/timing/command_log.h"

#include <stdlib.h>
#include <string.h>

#include "common/os/lock.h"
#include "layer/dispatch/device.h"
#include "runtime/gpu/label_stack.h"
#include "runtime/process/self_stats.h"

/* Spares keep their memory, so a program in its stride records without an allocation. */
enum {
    MAX_SPARES = 256
};

struct recording *recording_create(struct device *device, struct family *family)
{
    os_mutex_lock(&device->recordings_lock);
    struct recording *recording = device->spare_recordings;
    if (recording) {
        device->spare_recordings = recording->next_spare;
        device->spare_recording_count--;
    }
    os_mutex_unlock(&device->recordings_lock);
    if (!recording && !(recording = calloc(1, sizeof *recording)))
        return NULL;

    atomic_init(&recording->references, 1);
    recording->device = device;
    recording->simultaneous = recording->resumes = false;
    recording->gap_at_end = GAP_AS_BEFORE;
    for (int type = 0; type < SLOT_TYPE_COUNT; type++)
        recording->slots[type].pool = &family->slots[type];
    return recording;
}

struct recording *recording_retain(struct recording *recording)
{
    atomic_fetch_add_explicit(&recording->references, 1, memory_order_relaxed);
    return recording;
}

static void recording_free(struct recording *recording)
{
    ARRAY_FINISH(&recording->steps);
    ARRAY_FINISH(&recording->bytes);
    ARRAY_FINISH(&recording->secondaries);
    for (int type = 0; type < SLOT_TYPE_COUNT; type++)
        ARRAY_FINISH(&recording->slots[type].runs);
    free(recording);
}

void recording_release(struct recording *recording)
{
    if (!recording ||
        atomic_fetch_sub_explicit(&recording->references, 1, memory_order_acq_rel) > 1)
        return;

    struct device *device = recording->device;
    ARRAY_FOR_EACH (secondary, &recording->secondaries)
        recording_release(secondary->recording);
    for (int type = 0; type < SLOT_TYPE_COUNT; type++)
        slot_list_clear(&recording->slots[type]);
    host_buffer_finish(&recording->saved, device);
    recording->steps.count = recording->bytes.count = recording->secondaries.count = 0;
    recording->saved_words = 0;

    os_mutex_lock(&device->recordings_lock);
    bool kept = device->spare_recording_count < MAX_SPARES;
    if (kept) {
        recording->next_spare = device->spare_recordings;
        device->spare_recordings = recording;
        device->spare_recording_count++;
    }
    os_mutex_unlock(&device->recordings_lock);
    if (!kept)
        recording_free(recording);
}

void recordings_free_spares(struct device *device)
{
    for (struct recording *spare = device->spare_recordings, *next; spare; spare = next) {
        next = spare->next_spare;
        recording_free(spare);
    }
}

uint32_t recording_keep(struct recording *recording, const void *data, size_t size)
{
    size_t place = recording->bytes.count;
    if (!ARRAY_RESERVE(&recording->bytes, place + size))
        return NOT_SAVED;
    memcpy(recording->bytes.items + place, data, size);
    recording->bytes.count += size;
    return (uint32_t)place;
}

uint32_t recording_keep_label(struct recording *recording, const char *label)
{
    if (!label)
        return NOT_SAVED;
    size_t length = strnlen(label, LABEL_PATH_SIZE - 1);
    uint32_t place = recording_keep(recording, label, length + 1);
    if (place != NOT_SAVED)
        recording->bytes.items[place + length] = '\0';
    return place;
}

void recording_drop_run(const struct recording *recording)
{
    uint64_t spans = 0, draws = 0;
    ARRAY_FOR_EACH (step, &recording->steps) {
        bool ends_dispatch = step->kind == STEP_END_DISPATCH;
        spans += ends_dispatch || step->kind == STEP_END_SPAN;
        draws += (ends_dispatch && recording->device->times_draws) || step->kind == STEP_DRAW;
    }
    self_stats_add_drops(DROP_GPU_SPANS, spans);
    self_stats_add_drops(DROP_GPU_DRAWS, draws);
    ARRAY_FOR_EACH (secondary, &recording->secondaries)
        recording_drop_run(secondary->recording);
}

uint32_t recording_words(const struct recording *recording)
{
    return slot_list_words(&recording->slots[SLOT_TIMESTAMP]) +
           slot_list_words(&recording->slots[SLOT_STATISTICS]);
}

void recording_record_copy(const struct recording *recording, VkCommandBuffer buffer,
                           VkBuffer target, VkDeviceSize offset)
{
    for (int type = 0; type < SLOT_TYPE_COUNT; type++) {
        slot_list_record_copy(&recording->slots[type], recording->device, buffer, target, offset);
        offset += slot_list_words(&recording->slots[type]) * sizeof(uint64_t);
    }
}

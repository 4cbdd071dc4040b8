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

struct command_log *command_log_create(struct device *device, struct family *family)
{
    os_mutex_lock(&device->command_logs_lock);
    struct command_log *command_log = device->spare_command_logs;
    if (command_log) {
        device->spare_command_logs = command_log->next_spare;
        device->spare_command_log_count--;
    }
    os_mutex_unlock(&device->command_logs_lock);
    if (!command_log && !(command_log = calloc(1, sizeof *command_log)))
        return NULL;

    atomic_init(&command_log->references, 1);
    command_log->device = device;
    command_log->simultaneous = command_log->resumes = false;
    command_log->gap_at_end = GAP_AS_BEFORE;
    for (int kind = 0; kind < QUERY_KIND_COUNT; kind++)
        command_log->slots[kind].pool = &family->slots[kind];
    return command_log;
}

struct command_log *command_log_retain(struct command_log *command_log)
{
    atomic_fetch_add_explicit(&command_log->references, 1, memory_order_relaxed);
    return command_log;
}

static void command_log_free(struct command_log *command_log)
{
    ARRAY_FINISH(&command_log->commands);
    ARRAY_FINISH(&command_log->bytes);
    ARRAY_FINISH(&command_log->secondaries);
    for (int kind = 0; kind < QUERY_KIND_COUNT; kind++)
        ARRAY_FINISH(&command_log->slots[kind].ranges);
    ARRAY_FINISH(&command_log->counter_slots.ranges);
    free(command_log);
}

void command_log_release(struct command_log *command_log)
{
    if (!command_log ||
        atomic_fetch_sub_explicit(&command_log->references, 1, memory_order_acq_rel) > 1)
        return;

    struct device *device = command_log->device;
    ARRAY_FOR_EACH (secondary, &command_log->secondaries)
        command_log_release(secondary->command_log);
    for (int kind = 0; kind < QUERY_KIND_COUNT; kind++)
        query_list_clear(&command_log->slots[kind]);
    query_list_clear(&command_log->counter_slots);
    command_log->counter_set = NULL;
    host_buffer_finish(&command_log->saved, device);
    command_log->commands.count = command_log->bytes.count = command_log->secondaries.count = 0;
    command_log->saved_words = 0;

    os_mutex_lock(&device->command_logs_lock);
    bool kept = device->spare_command_log_count < MAX_SPARES;
    if (kept) {
        command_log->next_spare = device->spare_command_logs;
        device->spare_command_logs = command_log;
        device->spare_command_log_count++;
    }
    os_mutex_unlock(&device->command_logs_lock);
    if (!kept)
        command_log_free(command_log);
}

void command_logs_free_spares(struct device *device)
{
    for (struct command_log *spare = device->spare_command_logs, *next; spare; spare = next) {
        next = spare->next_spare;
        command_log_free(spare);
    }
}

uint32_t command_log_keep(struct command_log *command_log, const void *data, size_t size)
{
    size_t offset = command_log->bytes.count;
    if (!ARRAY_RESERVE(&command_log->bytes, offset + size))
        return NOT_SAVED;
    memcpy(command_log->bytes.items + offset, data, size);
    command_log->bytes.count += size;
    return (uint32_t)offset;
}

uint32_t command_log_keep_label(struct command_log *command_log, const char *label)
{
    if (!label)
        return NOT_SAVED;
    size_t length = strnlen(label, LABEL_PATH_SIZE - 1);
    uint32_t offset = command_log_keep(command_log, label, length + 1);
    if (offset != NOT_SAVED)
        command_log->bytes.items[offset + length] = '\0';
    return offset;
}

void command_log_drop_execution(const struct command_log *command_log)
{
    uint64_t spans = 0, draws = 0;
    ARRAY_FOR_EACH (logged, &command_log->commands) {
        bool ends_dispatch = logged->kind == LOGGED_END_DISPATCH;
        spans += ends_dispatch || logged->kind == LOGGED_END_SPAN;
        draws += (ends_dispatch && command_log->device->times_draws) || logged->kind == LOGGED_DRAW;
    }
    self_stats_add_drops(DROP_GPU_SPANS, spans);
    self_stats_add_drops(DROP_GPU_DRAWS, draws);
    ARRAY_FOR_EACH (secondary, &command_log->secondaries)
        command_log_drop_execution(secondary->command_log);
}

uint32_t command_log_words(const struct command_log *command_log)
{
    return query_list_words(&command_log->slots[QUERY_KIND_TIMESTAMP]) +
           query_list_words(&command_log->slots[QUERY_KIND_STATISTICS]);
}

void command_log_record_copy(const struct command_log *command_log, VkCommandBuffer buffer,
                             VkBuffer destination, VkDeviceSize offset)
{
    for (int kind = 0; kind < QUERY_KIND_COUNT; kind++) {
        query_list_record_copy(&command_log->slots[kind], command_log->device, buffer, destination,
                               offset);
        offset += query_list_words(&command_log->slots[kind]) * sizeof(uint64_t);
    }
}

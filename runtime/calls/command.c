#include "runtime/calls/command.h"

#include <stdatomic.h>

#include "runtime/process/record_queue.h"

static struct {
    const struct command *_Atomic table;
    _Atomic size_t count;
} apis[API_COUNT];

static atomic_bool announced[COMMAND_LIMIT];

static enum api api_of(uint32_t id)
{
    return id >= COMMAND_FIRST_GL ? API_GL : API_VULKAN;
}

void command_register(enum api api, const struct command *table, size_t count)
{
    atomic_store_explicit(&apis[api].table, table, memory_order_relaxed);
    atomic_store_explicit(&apis[api].count, count, memory_order_release);
}

const struct command *command_get(uint32_t id)
{
    enum api api = api_of(id);
    uint32_t index = id - (api == API_GL ? COMMAND_FIRST_GL : COMMAND_FIRST_VULKAN);
    if (index >= atomic_load_explicit(&apis[api].count, memory_order_acquire))
        return NULL;
    return &atomic_load_explicit(&apis[api].table, memory_order_relaxed)[index];
}

void command_announce(uint32_t id)
{
    if (atomic_load_explicit(&announced[id], memory_order_acquire))
        return;
    const struct command *command = command_get(id);
    struct command_record record = {id, api_of(id), command->stage, command->name};
    if (record_queue_send_definition(RECORD_COMMAND, command_record_code, &record))
        atomic_store_explicit(&announced[id], true, memory_order_release);
}

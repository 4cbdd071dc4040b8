#include "layer/dispatch/unknown_commands.h"

#include <stdatomic.h>
#include <string.h>

#include "common/capture/records_run.h"
#include "common/os/lock.h"
#include "layer/dispatch/arch/unknown_entries.h"
#include "layer/timing/pass_tracker.h"
#include "runtime/process/log.h"
#include "runtime/process/record_queue.h"
#include "runtime/process/tier.h"

typedef void buffer_hook(struct command_buffer *buffer);

/* One for each name and function below. It is fixed once its entry has been handed out. */
struct unknown_command {
    char name[96];
    PFN_vkVoidFunction below;
    buffer_hook *before;
    atomic_bool was_called;
};

static struct unknown_command commands[UNKNOWN_ENTRY_COUNT];

/* A name tells enough to keep the layer's queries valid, and waits out of the GPU's time. */
static buffer_hook *hook_of(const char *name)
{
    static const struct {
        const char *prefix;
        buffer_hook *hook;
    } hooks[] = {
        {"vkCmdEndRender", pass_tracker_end_unknown_pass},
        {"vkCmdBegin", pass_tracker_lose_track},
        {"vkCmdNext", pass_tracker_lose_track},
        {"vkCmdEnd", pass_tracker_lose_track},
        {"vkCmdWait", pass_tracker_begin_wait},
    };
    for (size_t i = 0; i < COUNT_OF(hooks); i++) {
        if (strncmp(name, hooks[i].prefix, strlen(hooks[i].prefix)) == 0)
            return hooks[i].hook;
    }
    return NULL;
}

/* UNKNOWN_ENTRY_COUNT if there is no room. */
static size_t find_or_add_locked(const char *name, PFN_vkVoidFunction below)
{
    size_t length = strnlen(name, sizeof commands->name - 1);
    for (size_t number = 0; number < UNKNOWN_ENTRY_COUNT; number++) {
        struct unknown_command *command = &commands[number];
        if (!command->below) {
            memcpy(command->name, name, length);
            command->below = below;
            command->before = hook_of(name);
        }
        if (command->below == below && strncmp(command->name, name, sizeof command->name - 1) == 0)
            return number;
    }
    return UNKNOWN_ENTRY_COUNT;
}

PFN_vkVoidFunction unknown_command_wrap(struct device *device, const char *name,
                                        PFN_vkVoidFunction below)
{
    static os_mutex lock = OS_MUTEX_INIT;
    /* Without a hook the entry only reports the name, and this may be a new kind of draw. */
    if (!tier_wraps(STAGE_DRAW) && !hook_of(name))
        return below;
    os_mutex_lock(&lock);
    size_t number = find_or_add_locked(name, below);
    os_mutex_unlock(&lock);
    if (number < UNKNOWN_ENTRY_COUNT)
        return (PFN_vkVoidFunction)(uintptr_t)unknown_entries[number];

    atomic_store_explicit(&device->stamps_are_off, true, memory_order_relaxed);
    log_problem("GPU timing stops here: the driver has too many commands that are newer than this "
                "build. Build drawprof with newer Vulkan headers.");
    return below;
}

PFN_vkVoidFunction unknown_command_enter(unsigned number, void *first_argument)
{
    struct unknown_command *command = &commands[number];
    if (!atomic_load_explicit(&command->was_called, memory_order_relaxed) &&
        !atomic_exchange_explicit(&command->was_called, true, memory_order_relaxed))
        record_queue_send_once(RECORD_UNKNOWN_COMMAND, note_record_code,
                               &(struct note_record){command->name});
    if (command->before) {
        struct command_buffer *buffer =
            command_buffer_tracked(device_of(first_argument), first_argument);
        if (buffer)
            command->before(buffer);
    }
    return command->below;
}

#include "layer/dispatch/unknown_commands.h"

#include <stdatomic.h>
#include <string.h>

#include "common/capture/records_run.h"
#include "common/os/lock.h"
#include "common/util/string_set.h"
#include "runtime/process/record_queue.h"

enum {
    MAX_NAMES = 512
};

static atomic_bool shape_passes;

static bool starts_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

void unknown_commands_note(const char *name)
{
    static os_mutex lock = OS_MUTEX_INIT;
    static struct string_set names;
    if (!starts_with(name, "vkCmd"))
        return;
    if (starts_with(name, "vkCmdBegin") || starts_with(name, "vkCmdEnd") ||
        starts_with(name, "vkCmdNext"))
        atomic_store_explicit(&shape_passes, true, memory_order_relaxed);

    os_mutex_lock(&lock);
    if (names.strings.count < MAX_NAMES && !string_set_find(&names, name) &&
        string_set_add(&names, name))
        record_queue_send_once(RECORD_UNKNOWN_COMMAND, note_record_code,
                               &(struct note_record){name});
    os_mutex_unlock(&lock);
}

bool unknown_commands_shape_passes(void)
{
    return atomic_load_explicit(&shape_passes, memory_order_relaxed);
}

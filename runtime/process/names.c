#include "runtime/process/names.h"

#include "common/capture/records_run.h"
#include "common/os/lock.h"
#include "common/util/string_set.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"

enum {
    MAX_LABELS = 16384,
    MAX_NAMES = MAX_LABELS + 4096
};

static os_mutex lock = OS_MUTEX_INIT;
static struct string_set names;

static uint32_t add_within(size_t limit, const char *text)
{
    if (recording_has_ended())
        return 0;

    os_mutex_lock(&lock);
    uint32_t id = string_set_find(&names, text);
    if (!id && names.strings.count < limit) {
        id = string_set_add(&names, text);
        if (id)
            record_queue_send_once(RECORD_NAME, name_record_code, &(struct name_record){id, text});
    }
    os_mutex_unlock(&lock);
    return id;
}

uint32_t names_add_label(const char *text)
{
    uint32_t id = add_within(MAX_LABELS, text);
    if (!id)
        log_note("The program used more than %d different labels; later ones are left out.",
                 MAX_LABELS);
    return id;
}

uint32_t names_add(const char *text)
{
    return add_within(MAX_NAMES, text);
}

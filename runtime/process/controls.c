#include "runtime/process/controls.h"

#include <stdatomic.h>

#include "common/capture/records_flight.h"
#include "common/os/lock.h"
#include "common/util/text.h"
#include "runtime/process/clock.h"
#include "runtime/process/frame_counter.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"

static atomic_bool pause_is_toggled, has_confirmation;
static atomic_uint hud_toggles, mark_count;
static os_mutex lock = OS_MUTEX_INIT;
static struct confirmation latest;

void controls_mark(const char *text)
{
    char numbered[CONFIRMATION_SIZE], confirmation[CONFIRMATION_SIZE];
    text_print(numbered, sizeof numbered, "mark %u", atomic_fetch_add(&mark_count, 1) + 1);
    struct mark_record mark = {clock_now_ns(), frame_counter_current(), *text ? text : numbered};
    record_queue_send_once(RECORD_MARK, mark_record_code, &mark);
    text_print(confirmation, sizeof confirmation, "marked: %s", mark.text);
    controls_confirm(confirmation);
}

void controls_set_paused(bool paused)
{
    atomic_store(&pause_is_toggled, paused != process_settings()->paused);
    controls_confirm(paused ? "paused" : "recording");
}

bool controls_is_paused(void)
{
    return atomic_load_explicit(&pause_is_toggled, memory_order_relaxed) !=
           process_settings()->paused;
}

void controls_toggle_hud(void)
{
    atomic_fetch_add(&hud_toggles, 1);
}

bool controls_hud_is_toggled(void)
{
    return atomic_load_explicit(&hud_toggles, memory_order_relaxed) % 2 == 1;
}

void controls_confirm(const char *text)
{
    os_mutex_lock(&lock);
    text_print(latest.text, sizeof latest.text, "%s", text);
    latest.time_ns = clock_now_ns();
    os_mutex_unlock(&lock);
    atomic_store(&has_confirmation, true);
}

bool controls_confirmation(struct confirmation *confirmation)
{
    if (!atomic_load(&has_confirmation) || recording_has_ended())
        return false;
    os_mutex_lock(&lock);
    *confirmation = latest;
    os_mutex_unlock(&lock);
    return true;
}

#include "runtime/process/tier.h"

#include <stdatomic.h>

#include "common/capture/records_flight.h"
#include "common/capture/records_run.h"
#include "common/os/process.h"
#include "runtime/process/process.h"
#include "runtime/process/record_queue.h"

enum {
    HOT_STAGES = 1 << STAGE_DRAW | 1 << STAGE_DESCRIPTORS | 1 << STAGE_CONSTANTS |
                 1 << STAGE_BUFFERS | 1 << STAGE_PIPELINE | 1 << STAGE_STATE,
};

uint32_t tier_unwrapped_stages(void)
{
    const struct settings *settings = process_settings();
    /* Times of draws need their hooks, and so does keeping the queries of counters valid. */
    bool needs_draws = settings->gpu == GPU_DRAW || settings->counters ||
                       !setting_means_no(settings->hardware_counters);
    return settings->flight && !needs_draws ? HOT_STAGES : 0;
}

void tier_announce_driver(uintptr_t draw)
{
    static _Atomic uintptr_t announced;
    const char *name = atomic_exchange(&announced, draw) == draw ? NULL : os_library_name_at(draw);
    if (name)
        record_queue_send_once(RECORD_DRIVER, note_record_code, &(struct note_record){name});
}

void tier_announce(void)
{
    const struct settings *settings = process_settings();
    struct tier_record record = {settings->flight, tier_unwrapped_stages(),
                                 (uint64_t)(settings->keep_s * NS_PER_S)};
    if (record.is_flight || record.keep_ns)
        record_queue_send_once(RECORD_TIER, tier_record_code, &record);
}

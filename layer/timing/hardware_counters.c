#include "layer/timing/hardware_counters.h"

#include <stdlib.h>

#include "common/offers/vulkan_offer.h"
#include "runtime/process/frame_counter.h"
#include "runtime/process/log.h"
#include "runtime/process/process.h"
#include "runtime/process/self_stats.h"

_Static_assert(sizeof(VkPerformanceCounterResultKHR) == sizeof(uint64_t), "a result is a word");

struct set_request {
    VkQueryPoolPerformanceCreateInfoKHR info;
    uint32_t indices[COUNTER_LIMIT];
};

struct family_counters {
    struct counter_plan *plan;
    struct set_request requests[MAX_COUNTER_SETS];
    struct query_pool pools[MAX_COUNTER_SETS];
};

static void set_request_init(struct set_request *request, const struct counter_set *set)
{
    for (uint32_t i = 0; i < set->count; i++)
        request->indices[i] = set->addresses[i].index;
    request->info = (VkQueryPoolPerformanceCreateInfoKHR){
        VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR, NULL, set->addresses[0].group,
        set->count, request->indices};
}

static bool needs_one_pass(const void *context, const struct counter_set *set)
{
    const struct device *device = context;
    struct set_request request;
    set_request_init(&request, set);
    uint32_t passes = 0;
    device->instance->get_counter_passes(device->physical, &request.info, &passes);
    return passes == 1;
}

/* Returns whether the family offers any counter. */
static bool init_family(struct device *device, uint32_t index)
{
    struct counter_offer offer = {0};
    vulkan_offer_add(&offer, device->instance->enumerate_counters, device->physical, index);
    bool offers_any = offer.counters.count > 0;
    struct counter_plan *plan = offers_any
                                    ? counter_plan_create(process_settings()->hardware_counters,
                                                          &offer, needs_one_pass, device)
                                    : NULL;
    counter_offer_finish(&offer);
    struct family_counters *counters = plan ? calloc(1, sizeof *counters) : NULL;
    if (!counters) {
        free(plan);
        return offers_any;
    }
    counters->plan = plan;
    for (uint32_t i = 0; i < plan->set_count; i++) {
        set_request_init(&counters->requests[i], &plan->sets[i]);
        query_pool_init_for_counters(&counters->pools[i], &counters->requests[i].info);
    }
    device->families[index].counters = counters;
    return true;
}

void hardware_counters_init(struct device *device)
{
    if (!device->abilities.hardware_counters)
        return;
    bool offers_any = false;
    const struct family_counters *planned = NULL;
    for (uint32_t i = 0; i < device->family_count; i++) {
        const struct family *family = &device->families[i];
        if (family->queue_count && !family->untimed_because && !family_needs_host(family))
            offers_any |= init_family(device, i);
        planned = planned ?: family->counters;
    }
    if (!offers_any)
        log_problem("No hardware counters on %s: the program's queues have none.",
                    device->properties.deviceName);
    if (!planned)
        return;

    VkAcquireProfilingLockInfoKHR at_once = {VK_STRUCTURE_TYPE_ACQUIRE_PROFILING_LOCK_INFO_KHR};
    device->counts_hardware =
        device->next.vkAcquireProfilingLockKHR(device->handle, &at_once) == VK_SUCCESS;
    if (device->counts_hardware)
        counter_plan_announce(planned->plan);
    else
        log_problem("No hardware counters on %s: the driver refused its profiling lock, which "
                    "another profiler or device may hold.",
                    device->properties.deviceName);
}

void hardware_counters_finish(struct device *device)
{
    for (uint32_t i = 0; i < device->family_count; i++) {
        struct family_counters *counters = device->families[i].counters;
        if (!counters)
            continue;
        for (uint32_t set = 0; set < counters->plan->set_count; set++)
            query_pool_finish(&counters->pools[set], device);
        free(counters->plan);
        free(counters);
    }
    if (device->counts_hardware)
        device->next.vkReleaseProfilingLockKHR(device->handle);
}

/* Before the first frame, buffers are recorded for good, or the program has no frames at all. */
static void choose_set(struct command_buffer *buffer, struct family_counters *counters)
{
    struct command_log *command_log = buffer->state.command_log;
    uint64_t n = frame_counter_current()
                     ?: atomic_fetch_add_explicit(&buffer->pool->device->counted_recordings, 1,
                                                  memory_order_relaxed);
    uint32_t turn = counter_plan_turn(counters->plan, n);
    command_log->counter_set = &counters->plan->sets[turn];
    command_log->counter_slots.pool = &counters->pools[turn];
    command_log->counter_slots.expected = buffer->last_counter_slots;
}

void hardware_counters_begin(struct command_buffer *buffer, bool is_plain)
{
    struct device *device = buffer->pool->device;
    struct recording_state *state = &buffer->state;
    struct family_counters *counters = buffer->pool->family->counters;
    /* VUID-vkCmdExecuteCommands-commandBuffer-07594, and -03226 for a secondary's own queries */
    if (!device->counts_hardware || !counters || !is_plain || buffer->secondary || !state->timed)
        return;
    if (!state->command_log->counter_set)
        choose_set(buffer, counters);
    state->counters = query_list_take(&state->command_log->counter_slots, device, 1);
    buffer->last_counter_slots = state->command_log->counter_slots.count;
    state->can_share_stamp = false;
    if (state->counters.pool)
        device->next.vkCmdBeginQuery(buffer->handle, state->counters.pool, state->counters.query,
                                     0);
}

void hardware_counters_log(struct command_buffer *buffer)
{
    const struct query_slot *slot = &buffer->state.counters;
    if (buffer->pool->device->counts_hardware)
        (void)ARRAY_PUSH(
            &buffer->state.command_log->commands,
            (struct logged_command){LOGGED_COUNTERS, slot->pool ? slot->number : NO_SLOT});
}

void hardware_counters_end(struct command_buffer *buffer)
{
    struct query_slot *slot = &buffer->state.counters;
    if (slot->pool)
        buffer->pool->device->next.vkCmdEndQuery(buffer->handle, slot->pool, slot->query);
    *slot = (struct query_slot){0};
}

void hardware_counters_expect(struct submission *submission)
{
    uint32_t words = 0;
    ARRAY_FOR_EACH (execution, &submission->executions) {
        struct command_log *command_log = execution->command_log;
        if (command_log->counter_slots.count == 0)
            continue;
        execution->counted_run = atomic_fetch_add(&command_log->counted_runs, 1) + 1;
        execution->first_counter = words;
        words += query_list_words(&command_log->counter_slots);
    }
    submission->has_counter_slots = words > 0;
    submission->awaits_counters = words > 0 && ARRAY_RESERVE(&submission->counters, words);
}

void hardware_counters_fetch(struct submission *submission, struct device *device)
{
    ARRAY_FOR_EACH (execution, &submission->executions) {
        const struct command_log *command_log = execution->command_log;
        /* Asked twice, since another thread may submit the buffer again meanwhile. */
        execution->has_counters =
            command_log->counter_slots.count > 0 &&
            atomic_load(&command_log->counted_runs) == execution->counted_run &&
            query_list_fetch(&command_log->counter_slots, device,
                             submission->counters.items + execution->first_counter) &&
            atomic_load(&command_log->counted_runs) == execution->counted_run;
    }
    submission->awaits_counters = false;
}

void hardware_counters_read(const struct submission *submission, const struct execution *execution,
                            uint32_t slot, struct counted_pass pass)
{
    if (slot == NO_SLOT || !execution->has_counters) {
        self_stats_add_drops(DROP_GPU_COUNTERS, 1);
        return;
    }
    const struct counter_set *set = execution->command_log->counter_set;
    const uint64_t *results =
        submission->counters.items + execution->first_counter + (size_t)slot * set->count;
    double values[COUNTER_LIMIT];
    for (uint32_t i = 0; i < set->count; i++)
        values[i] = counter_storage_read(set->addresses[i].storage, &results[i]);
    counters_add(SOURCE_HARDWARE, pass, set->count, set->ids, values);
}

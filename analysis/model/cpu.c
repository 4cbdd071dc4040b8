#include "analysis/model/cpu.h"

#include "common/util/checked_alloc.h"
#include "common/util/text.h"

static uint32_t add_row(struct cpu_profile *cpu, const struct collector_context *context,
                        uint32_t tid, const char *name)
{
    budget_take_memory(context->budget, sizeof(struct cpu_thread) + MAP_ENTRY_BYTES);
    uint32_t index = (uint32_t)cpu->threads.count;
    struct cpu_thread *thread = CHECK_ALLOC(ARRAY_AT(&cpu->threads, index));
    thread->tid = tid;
    thread->name = *name ? keep_string(context->strings, name) : "(unnamed)";
    thread->total.thread = thread->steady.thread = thread->ordinary.thread = index;
    return index;
}

static uint32_t shared_row_index(struct cpu_profile *cpu, const struct collector_context *context,
                                 unsigned number)
{
    if (!cpu->shared_rows[number]) {
        char name[32];
        text_print(name, sizeof name, "(brief threads %u)", number + 1);
        uint32_t index = add_row(cpu, context, 0, name);
        cpu->threads.items[index].is_shared = true;
        cpu->shared_rows[number] = index;
    }
    return cpu->shared_rows[number];
}

/* NULL if it has a row of its own, or gets one at once. */
static struct brief_thread *as_brief(struct cpu_profile *cpu, uint32_t id)
{
    return cpu->threads.count < THREADS_WITHOUT_SHARING || map_find(&cpu->threads_by_id, id)
               ? NULL
               : brief_threads_get(&cpu->brief, id);
}

/* For a record in which the thread has lived and worked for so long. */
static uint32_t index_after(struct cpu_profile *cpu, const struct collector_context *context,
                            uint32_t id, struct thread_use use)
{
    const uint64_t *known = map_find(&cpu->threads_by_id, id);
    if (known)
        return (uint32_t)*known - 1;
    struct brief_thread *brief = as_brief(cpu, id);
    if (brief && !brief_thread_outgrows(brief, use, cpu->threads.count))
        return shared_row_index(cpu, context, brief->shared_row);
    uint32_t index = add_row(cpu, context, brief ? brief->tid : 0, brief ? brief->name : "");
    *CHECK_ALLOC(map_insert(&cpu->threads_by_id, id)) = index + 1;
    return index;
}

uint32_t cpu_thread_index(struct cpu_profile *cpu, const struct collector_context *context,
                          uint32_t id)
{
    return index_after(cpu, context, id, (struct thread_use){0});
}

bool cpu_remembers_thread(const struct cpu_profile *cpu, uint32_t id)
{
    return map_find(&cpu->threads_by_id, id) || map_find(&cpu->brief.threads_by_id, id);
}

static struct thread_use use_of(enum time_source source, const struct thread_time *time)
{
    return (struct thread_use){source, time->wall_ns,
                               time->running_ns == NOT_MEASURED ? 0 : time->running_ns};
}

uint32_t cpu_part_index(struct cpu_profile *cpu, const struct collector_context *context,
                        const struct thread_frame_record *part)
{
    return index_after(cpu, context, part->thread, use_of(TIME_OF_FRAMES, &part->time));
}

const char *cpu_costliest_command(const struct cpu_profile *cpu, enum stage stage)
{
    enum scope scope = cpu->has_steady_calls ? SCOPE_STEADY : SCOPE_ALL;
    const struct cpu_command *costliest = NULL;
    ARRAY_FOR_EACH (command, &cpu->commands) {
        if (command->stage == stage &&
            command->sums[scope].self_ns > (costliest ? costliest->sums[scope].self_ns : 0))
            costliest = command;
    }
    return costliest ? costliest->name : stage_name(stage);
}

enum stage longest_api_stage(const double stage_ms[STAGE_COUNT], bool with_waits)
{
    enum stage longest = STAGE_DRAW;
    for (int stage = STAGE_DRAW; stage < STAGE_COUNT; stage++) {
        if (stage_ms[stage] > stage_ms[longest] && (with_waits || !stage_is_waiting(stage)))
            longest = stage;
    }
    return longest;
}

uint64_t call_sum_lead_in_ns(const struct call_sum *sum)
{
    return sum->lead_in_count == sum->count ? sum->lead_in_ns : NOT_MEASURED;
}

uint64_t thread_time_blocked_ns(const struct thread_time *time)
{
    uint64_t awake_ns = add_measured(time->running_ns, time->runnable_ns);
    return awake_ns == NOT_MEASURED ? NOT_MEASURED : subtract_or_zero(time->wall_ns, awake_ns);
}

void call_sum_add(struct call_sum *sum, const struct call_sum *part)
{
    sum->count += part->count;
    sum->self_ns += part->self_ns;
    sum->bytes += part->bytes;
    sum->lead_in_ns += part->lead_in_ns;
    sum->lead_in_count += part->lead_in_count;
    sum->sampled |= part->sampled;
    sum->slept |= part->slept;
}

struct call_sum thread_sum_api(const struct thread_sum *sum)
{
    struct call_sum api = {0};
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
        call_sum_add(&api, &sum->stages[stage]);
    return api;
}

static bool add_command(struct cpu_profile *cpu, const struct collector_context *context,
                        const struct record *record)
{
    struct command_record defined;
    if (!record_decode(record, command_record_code, &defined))
        return false;
    struct cpu_command *command = CHECK_ALLOC(ARRAY_AT(&cpu->commands, defined.id));
    command->name = keep_string(context->strings, defined.name);
    command->api = defined.api;
    command->stage = defined.stage;
    cpu->uses_api[defined.api] = true;
    return true;
}

static bool add_thread(struct cpu_profile *cpu, const struct collector_context *context,
                       const struct record *record)
{
    struct thread_record defined;
    if (!record_decode(record, thread_record_code, &defined))
        return false;
    struct brief_thread *brief = as_brief(cpu, defined.id);
    if (brief) {
        brief_thread_define(brief, defined.tid, defined.name);
        return true;
    }
    uint32_t index = cpu_thread_index(cpu, context, defined.id);
    cpu->threads.items[index].tid = defined.tid;
    cpu->threads.items[index].name = keep_string(context->strings, defined.name);
    return true;
}

static struct thread_sum *
sum_in_open_window(struct cpu_profile *cpu, const struct collector_context *context, uint32_t index)
{
    struct cpu_thread *thread = &cpu->threads.items[index];
    if (thread->open_sum <= cpu->window_first_thread) {
        budget_take_memory(context->budget, sizeof(struct thread_sum));
        CHECK_ALLOC(ARRAY_PUSH(&cpu->window_threads, (struct thread_sum){index}));
        thread->open_sum = cpu->window_threads.count;
    }
    return &cpu->window_threads.items[thread->open_sum - 1];
}

static void add_time(struct thread_sum *sum, const struct thread_time *time)
{
    sum->time.wall_ns += time->wall_ns;
    sum->time.running_ns = add_measured(sum->time.running_ns, time->running_ns);
    sum->time.runnable_ns = add_measured(sum->time.runnable_ns, time->runnable_ns);
    sum->time.light |= time->light;
    sum->stages[STAGE_APP].self_ns =
        subtract_or_zero(sum->time.wall_ns, thread_sum_api(sum).self_ns);
    sum->stages[STAGE_APP].sampled = sum->time.light;
}

void thread_sum_add(struct thread_sum *sum, const struct thread_sum *part)
{
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++)
        call_sum_add(&sum->stages[stage], &part->stages[stage]);
    add_time(sum, &part->time);
    sum->spinning_ns += part->spinning_ns;
}

static void add_frame_part(struct thread_sum *sum, const struct thread_frame_record *part,
                           uint64_t spinning_ns)
{
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++) {
        sum->stages[stage].count += part->stages[stage].count;
        sum->stages[stage].self_ns += part->stages[stage].self_ns;
        sum->stages[stage].bytes += part->stages[stage].bytes;
    }
    for (int stage = STAGE_APP + 1; part->time.light && stage < STAGE_COUNT; stage++)
        sum->stages[stage].sampled |= !stage_is_slow(stage);
    add_time(sum, &part->time);
    sum->spinning_ns += spinning_ns;
}

static void add_time_to_steps(struct step_sums *steps, struct step_cell cell, uint32_t thread,
                              const struct thread_time *time, uint64_t spinning_ns)
{
    bool has_running = time->running_ns != NOT_MEASURED;
    bool has_runnable = time->runnable_ns != NOT_MEASURED;
    STEP_SUMS_ADD(steps, SUM_THREAD, thread, cell, time->wall_ns,
                  has_running ? time->running_ns : 0, has_runnable ? time->runnable_ns : 0,
                  spinning_ns, time->light, !has_running, !has_runnable);
}

static void add_part_to_steps(struct step_sums *steps, uint32_t thread,
                              const struct thread_frame_record *part, uint64_t spinning_ns)
{
    add_time_to_steps(steps, steps->frame, thread, &part->time, spinning_ns);
    for (int stage = STAGE_APP + 1; stage < STAGE_COUNT; stage++) {
        if (part->stages[stage].count || part->stages[stage].self_ns)
            STEP_SUMS_ADD(steps, SUM_FRAME_STAGE, stage_row(thread, stage), steps->frame,
                          part->stages[stage].count, part->stages[stage].self_ns,
                          stage == STAGE_DRAW ? part->stages[stage].bytes : 0);
    }
}

static void add_calls_to_steps(struct step_sums *steps, uint32_t thread, uint32_t command,
                               enum stage stage, const struct call_sum *part)
{
    STEP_SUMS_ADD(steps, SUM_CALL, command, cell_within(steps->slice, ~CELL_ORDINARY), part->count,
                  part->self_ns, part->sampled);
    STEP_SUMS_ADD(steps, SUM_SLICE_STAGE, stage_row(thread, stage), steps->slice, part->count,
                  part->self_ns, stage == STAGE_DRAW ? part->bytes : 0, part->lead_in_ns,
                  part->count - part->lead_in_count);
}

void cpu_add_frame_part(struct cpu_thread *thread, const struct collector_context *context,
                        const struct thread_frame_record *part)
{
    uint64_t running_ns = part->time.running_ns;
    uint64_t spinning_ns =
        running_ns == NOT_MEASURED ? 0 : subtract_or_zero(running_ns, part->working_ns);
    if (context->is_steady_frame)
        add_frame_part(&thread->steady, part, spinning_ns);
    if (context->is_ordinary_frame)
        add_frame_part(&thread->ordinary, part, spinning_ns);
    if (context->steps)
        add_part_to_steps(context->steps, thread->total.thread, part, spinning_ns);
    thread->open_spinning_ns += spinning_ns;
}

static bool is_defined(const struct cpu_profile *cpu, uint32_t command)
{
    return command < cpu->commands.count && cpu->commands.items[command].name;
}

static bool add_thread_slice(struct cpu_profile *cpu, const struct collector_context *context,
                             const struct record *record)
{
    struct thread_slice_record slice;
    if (!record_decode(record, thread_slice_record_code, &slice))
        return false;
    uint32_t index = index_after(cpu, context, slice.thread, use_of(TIME_OF_SLICES, &slice.time));
    struct cpu_thread *thread = &cpu->threads.items[index];
    uint64_t spinning_ns = thread->open_spinning_ns;
    thread->open_spinning_ns = 0;
    if (!context->includes_slice)
        return true;

    struct thread_sum *total = &thread->total;
    struct thread_sum *in_window = sum_in_open_window(cpu, context, index);
    total->spinning_ns += spinning_ns;
    in_window->spinning_ns += spinning_ns;
    change_list_add(&cpu->changed_threads, index);
    for (const struct slice_calls *calls = slice.calls; calls < slice.calls + slice.call_count;
         calls++) {
        if (!is_defined(cpu, calls->command))
            continue;
        struct cpu_command *command = &cpu->commands.items[calls->command];
        bool has_lead_in = calls->lead_in_ns != NOT_MEASURED;
        struct call_sum part = {calls->count,
                                calls->self_ns,
                                calls->bytes,
                                has_lead_in ? calls->lead_in_ns : 0,
                                has_lead_in ? calls->count : 0,
                                slice.time.light && !stage_is_slow(command->stage)};
        change_list_add(&cpu->changed_commands, calls->command);
        call_sum_add(&command->sums[SCOPE_ALL], &part);
        call_sum_add(&cpu->stages[command->stage], &part);
        call_sum_add(&total->stages[command->stage], &part);
        call_sum_add(&in_window->stages[command->stage], &part);
        if (context->steps)
            add_calls_to_steps(context->steps, index, calls->command, command->stage, &part);
        if (context->is_steady_slice) {
            cpu->has_steady_calls = true;
            call_sum_add(&command->sums[SCOPE_STEADY], &part);
        }
        if (context->is_ordinary_slice) {
            thread->ordinary.stages[command->stage].lead_in_ns += part.lead_in_ns;
            thread->ordinary.stages[command->stage].lead_in_count += part.lead_in_count;
        }
    }

    add_time(total, &slice.time);
    add_time(in_window, &slice.time);
    if (context->steps)
        add_time_to_steps(context->steps, cell_within(context->steps->slice, CELL_ALL), index,
                          &slice.time, spinning_ns);
    return true;
}

static bool add_slice(struct cpu_profile *cpu, const struct collector_context *context,
                      const struct record *record)
{
    struct slice_record slice;
    if (!record_decode(record, slice_record_code, &slice) || slice.end_ns < cpu->slice_start_ns)
        return false;

    if (context->includes_slice) {
        if (!cpu->window_is_open) {
            budget_take_memory(context->budget, sizeof(struct window));
            CHECK_ALLOC(ARRAY_PUSH(
                &cpu->windows,
                (struct window){cpu->slice_start_ns, .first_thread = cpu->window_first_thread}));
        }
        struct window *window = &cpu->windows.items[cpu->windows.count - 1];
        window->end_ns = slice.end_ns;
        window->thread_count = cpu->window_threads.count - window->first_thread;
        cpu->window_is_open = !slice.ends_window;
        if (slice.ends_window)
            cpu->window_first_thread = cpu->window_threads.count;
    }
    cpu->slice_start_ns = slice.end_ns;
    return true;
}

static bool add_gap(struct cpu_profile *cpu, const struct record *record)
{
    struct gap gap;
    if (!gap_record_follows(record, cpu->slice_start_ns, &gap))
        return false;
    if (gap.start_ns == gap.end_ns)
        return true;
    cpu->slice_start_ns = cpu->gap_end_ns = gap.end_ns;
    cpu->window_is_open = false;
    cpu->window_first_thread = cpu->window_threads.count;
    return true;
}

static bool add_slow_call(struct cpu_profile *cpu, const struct collector_context *context,
                          const struct record *record)
{
    struct slow_call_record call;
    if (!record_decode(record, slow_call_record_code, &call))
        return false;
    if (options_overlap(context->options, call.start_ns, call.duration_ns) &&
        !time_range_overlap_ns(&context->outline->gaps.time, call.start_ns,
                               call.start_ns + call.duration_ns) &&
        is_defined(cpu, call.command)) {
        call.thread =
            index_after(cpu, context, call.thread,
                        (struct thread_use){TIME_OF_SLOW_CALLS, .busy_ns = call.duration_ns});
        CHECK_ALLOC(ARRAY_PUSH(&cpu->slow_calls, call));
    }
    return true;
}

bool cpu_add(struct cpu_profile *cpu, const struct collector_context *context,
             const struct record *record)
{
    switch (record->kind) {
    case RECORD_COMMAND:
        return add_command(cpu, context, record);
    case RECORD_THREAD:
        return add_thread(cpu, context, record);
    case RECORD_THREAD_SLICE:
        return add_thread_slice(cpu, context, record);
    case RECORD_SLICE:
        return add_slice(cpu, context, record);
    case RECORD_GAP:
        return add_gap(cpu, record);
    case RECORD_SLOW_CALL:
        return add_slow_call(cpu, context, record);
    default:
        return true;
    }
}

void cpu_finish(struct cpu_profile *cpu)
{
    ARRAY_FINISH(&cpu->commands);
    ARRAY_FINISH(&cpu->threads);
    ARRAY_FINISH(&cpu->windows);
    ARRAY_FINISH(&cpu->window_threads);
    ARRAY_FINISH(&cpu->slow_calls);
    map_finish(&cpu->threads_by_id);
    brief_threads_finish(&cpu->brief);
    change_list_finish(&cpu->changed_commands);
    change_list_finish(&cpu->changed_threads);
}

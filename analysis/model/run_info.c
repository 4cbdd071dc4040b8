#include "analysis/model/run_info.h"

#include <stdio.h>

#include "common/util/checked_alloc.h"
#include "common/util/search.h"
#include "common/util/text.h"

static uint32_t add_text(struct string_set *set, const char *text)
{
    char valid[CAPTURE_MAX_STRING_SIZE];
    snprintf(valid, sizeof valid, "%s", text);
    text_make_utf8(valid);
    return CHECK_ALLOC(string_set_add(set, valid));
}

const char *run_info_keep(struct run_info *run, const char *text)
{
    return string_set_get(&run->texts, add_text(&run->texts, text));
}

const char *run_info_name(const struct run_info *run, uint32_t id)
{
    const uint64_t *text = map_find(&run->names, id);
    return text ? string_set_get(&run->texts, (uint32_t)*text) : "(unnamed)";
}

static uint64_t standstill_until_ns(const struct run_info *run, uint64_t time_ns)
{
    size_t count = SEARCH_COUNT_UP_TO(&run->stops, time_ns);
    const struct process_stop *last = count ? &run->stops.items[count - 1] : NULL;
    return last ? last->total_ns - subtract_or_zero(last->end_ns, time_ns) : 0;
}

uint64_t run_info_stopped_ns(const struct run_info *run, uint64_t start_ns, uint64_t end_ns)
{
    return subtract_or_zero(standstill_until_ns(run, end_ns), standstill_until_ns(run, start_ns));
}

const char *run_info_program(const struct run_info *run)
{
    return run->process.program ? run->process.program : "(unknown program)";
}

const char *cost_kind_name(enum cost_kind kind)
{
    static const char *const names[COST_KIND_COUNT] = {"hooks", "recorder", "sampler", "hud",
                                                       "hud_gpu"};
    return names[kind];
}

static bool add_process(struct run_info *run, const struct record *record)
{
    struct process_record process;
    if (!record_decode(record, process_record_code, &process))
        return false;
    process.program = run_info_keep(run, process.program);
    process.drawprof_version = run_info_keep(run, process.drawprof_version);
    process.run_id = run_info_keep(run, process.run_id);
    run->process = process;
    return true;
}

static bool add_name(struct run_info *run, const struct record *record)
{
    struct name_record name;
    if (!record_decode(record, name_record_code, &name) || name.id >= CAPTURE_LABEL_LIMIT)
        return false;
    uint32_t text = add_text(&run->texts, name.text);
    *CHECK_ALLOC(map_insert(&run->names, name.id)) = text;
    return true;
}

static bool add_note(struct string_set *notes, const struct record *record)
{
    struct note_record note;
    return record_decode(record, note_record_code, &note) && add_text(notes, note.text);
}

/* A tally is written at the end of the slice that it covers. Kinds from later versions are skipped.
 */
static bool add_tally(uint64_t *sums, uint32_t count, const struct record *record, bool included)
{
    struct self_stat_record tally;
    if (!record_decode(record, self_stat_record_code, &tally))
        return false;
    if (included && tally.kind < count)
        sums[tally.kind] += tally.amount;
    return true;
}

static bool add_standstill(struct run_info *run, const struct record *record)
{
    struct process_stop_record given;
    if (!record_decode(record, process_stop_record_code, &given))
        return false;
    size_t count = run->stops.count;
    struct process_stop last = count ? run->stops.items[count - 1] : (struct process_stop){0};
    uint64_t start_ns = MAX(given.start_ns, last.end_ns),
             end_ns = given.start_ns + given.duration_ns;
    return start_ns < end_ns &&
           CHECK_ALLOC(
               ARRAY_PUSH(&run->stops, (struct process_stop){start_ns, end_ns,
                                                             last.total_ns + end_ns - start_ns}));
}

bool run_info_add(struct run_info *run, const struct record *record, bool slice_is_included)
{
    switch (record->kind) {
    case RECORD_PROCESS:
        return add_process(run, record);
    case RECORD_NAME:
        return add_name(run, record);
    case RECORD_NOTE:
        return add_note(&run->notes, record);
    case RECORD_UNKNOWN_COMMAND:
        return add_note(&run->unknown_commands, record);
    case RECORD_DROP:
        return add_tally(run->drops, DROP_KIND_COUNT, record, slice_is_included);
    case RECORD_COST:
        return add_tally(run->costs_ns, COST_KIND_COUNT, record, slice_is_included);
    case RECORD_PROCESS_STOP:
        return add_standstill(run, record);
    case RECORD_END:
        return run->complete = record_decode(record, end_record_code, &run->end);
    default:
        return true;
    }
}

void run_info_finish(struct run_info *run)
{
    ARRAY_FINISH(&run->stops);
    string_set_finish(&run->notes);
    string_set_finish(&run->unknown_commands);
    string_set_finish(&run->texts);
    map_finish(&run->names);
}

#include "analysis/profile.h"

#include <inttypes.h>

#include "analysis/wording/warnings.h"
#include "common/util/checked_alloc.h"
#include "common/util/text.h"

void profile_init(struct profile *profile, const struct profile_options *options)
{
    *profile = (struct profile){.options = *options, .samples = samples_create(options)};
    gpu_init(profile);
}

/* Kinds from later versions are skipped. */
static bool dispatch(struct profile *profile, const struct record *record)
{
    uint32_t kind = record->kind;
    if (kind < RECORD_COMMAND)
        return run_info_add(&profile->run, record, profile_includes_slice(profile));
    if (kind >= RECORD_FIRST_OF_ZONES && kind <= RECORD_LAST_OF_ZONES)
        return zones_add(profile, record);

    if (kind == RECORD_FRAME || kind == RECORD_THREAD_FRAME)
        return frame_table_add(profile, record);
    if (kind < RECORD_GPU_QUEUE)
        return cpu_add(profile, record);
    if (kind == RECORD_GPU_QUEUE || kind == RECORD_GPU_SPANS)
        return gpu_add(profile, record);
    if (kind < RECORD_FIRST_OF_SAMPLER)
        return gpu_detail_add(profile, record);
    if (kind > RECORD_LAST_OF_SAMPLER)
        return true;
    bool is_sound = samples_add(profile->samples, record);
    activity_add(profile, record);
    return is_sound;
}

void profile_add(struct profile *profile, const struct record *record)
{
    if (profile->budget.refusal)
        return;
    profile->budget.file_bytes = record->offset;
    if (!dispatch(profile, record) && profile->malformed_records++ == 0)
        profile->first_malformed = (struct record){record->kind, .offset = record->offset};
    if (record->kind == RECORD_SLICE)
        hitches_settle(profile);
}

enum capture_status profile_read(struct profile *profile, struct capture_reader *reader,
                                 size_t limit)
{
    enum capture_status status = CAPTURE_OK;
    struct record record;
    while (limit-- > 0 && (status = capture_reader_next(reader, &record)) == CAPTURE_OK)
        profile_add(profile, &record);
    if (status == CAPTURE_DAMAGED)
        profile->damaged_at = reader->offset;
    return status;
}

bool profile_tell_refusal(const struct profile *profile, struct text *why)
{
    if (profile->budget.refusal)
        text_append(why,
                    "refused at byte %" PRIu64 ": it %s, so drawprof did not write it this way",
                    profile->budget.file_bytes, profile->budget.refusal);
    return profile->budget.refusal;
}

void profile_warn(struct profile *profile, const char *format, ...)
{
    char bytes[CAPTURE_MAX_STRING_SIZE];
    struct text text = TEXT_IN(bytes);
    va_list arguments;
    va_start(arguments, format);
    text_append_list(&text, format, arguments);
    va_end(arguments);
    text_make_utf8(bytes);
    CHECK_ALLOC(string_set_add(&profile->warnings, bytes));
}

void profile_advance(struct profile *profile)
{
    const struct cpu_profile *cpu = &profile->cpu;
    if (cpu->windows.count > 0) {
        profile->start_ns = cpu->windows.items[0].start_ns;
        profile->end_ns = cpu->windows.items[cpu->windows.count - 1].end_ns;
    }
    gpu_update(&profile->gpu);

    /* What has not settled is judged again at each call, which is not the capture's fault. */
    struct resource_budget before = profile->budget;
    hitches_advance(profile);
    frame_table_advance(profile);
    verdicts_advance(profile);
    before.refusal = profile->budget.refusal;
    profile->budget = before;
}

void profile_update(struct profile *profile)
{
    profile_advance(profile);
    gpu_detail_update(&profile->detail);
    frame_table_update(profile);
    zones_update(&profile->zones);
    verdicts_update(profile);

    string_set_finish(&profile->warnings);
    warnings_gather(profile);
    samples_warn(profile->samples, profile);
}

void profile_finish(struct profile *profile)
{
    samples_destroy(profile->samples);
    zones_finish(&profile->zones);
    verdicts_finish(&profile->verdicts);
    hitches_finish(&profile->hitches);
    activity_finish(&profile->activity);
    gpu_detail_finish(&profile->detail);
    gpu_finish(&profile->gpu);
    frame_table_finish(&profile->frames);
    cpu_finish(&profile->cpu);
    run_info_finish(&profile->run);
    string_set_finish(&profile->warnings);
}

#include "common/capture/record_class.h"

#include "common/capture/records_code.h"
#include "common/capture/records_sample.h"
#include "common/capture/records_zone.h"

enum record_class record_class_of(uint32_t kind)
{
    switch (kind) {
    case RECORD_THREAD:
    case RECORD_SAMPLED_THREAD:
    case RECORD_USER_ZONE:
    case RECORD_DISPLAY:
    case RECORD_GPU_QUEUE:
    case RECORD_PIPELINE:
    case RECORD_PIPELINE_NAME:
    case RECORD_PIPELINE_STATISTICS:
        return CLASS_DEFINITION;
    case RECORD_MODULE:
    case RECORD_FUNCTION:
    case RECORD_LOCATIONS:
    case RECORD_CALLS:
    case RECORD_LATE_NAME:
        return CLASS_STACKS;
    case RECORD_SECOND:
    case RECORD_GAP:
        return CLASS_TIMELINE;
    case RECORD_NAME:
    case RECORD_NOTE:
    case RECORD_SYSTEM:
    case RECORD_UNKNOWN_COMMAND:
    case RECORD_COMMAND:
    case RECORD_SAMPLER:
    case RECORD_STAGE_RULE:
    case RECORD_TIER:
    case RECORD_DRIVER:
    case RECORD_MARK:
    case RECORD_COUNTER:
    case RECORD_SHADER_FOLDER:
        return CLASS_LASTING;
    default:
        return CLASS_EVENT;
    }
}

/* Each of them begins with its number. */
uint64_t definition_key_of(const struct record *record)
{
    struct codec fields = record->fields;
    uint32_t id = 0, part = 0;
    codec_u32(&fields, &id);
    if (record->kind == RECORD_USER_ZONE)
        codec_u32(&fields, &part);
    return definition_key(record->kind, id, part);
}

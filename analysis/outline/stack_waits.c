#include "analysis/outline/stack_waits.h"

#include "common/symbols/module_names.h"
#include "common/util/checked_alloc.h"
#include "common/util/macros.h"

#define KIND_AT(array, id) ((id) < (array).count ? (array).items[id] : WAIT_UNKNOWN)

static uint8_t kind_with_caller(const struct stack_waits *waits, uint32_t location, uint32_t caller)
{
    uint8_t own = KIND_AT(waits->locations, location), callers = KIND_AT(waits->calls, caller);
    return own == WAIT_UNKNOWN ? own : MAX(own, callers);
}

void stack_waits_add(struct stack_waits *waits, const struct record *record)
{
    union {
        struct module_record module;
        struct function_record function;
        struct locations_record locations;
        struct calls_record calls;
    } as;

    if (record->kind == RECORD_MODULE && record_decode(record, module_record_code, &as)) {
        *CHECK_ALLOC(ARRAY_AT(&waits->modules, as.module.id)) =
            module_is_system(module_name_of(as.module.path)) ? WAIT_SYSTEM : WAIT_UNKNOWN;
    } else if (record->kind == RECORD_FUNCTION &&
               record_decode(record, function_record_code, &as)) {
        bool is_system = KIND_AT(waits->modules, as.function.module) == WAIT_SYSTEM;
        *CHECK_ALLOC(ARRAY_AT(&waits->functions, as.function.id)) =
            is_system ? system_function_wait_kind(as.function.name) : WAIT_UNKNOWN;
    } else if (record->kind == RECORD_LOCATIONS &&
               record_decode(record, locations_record_code, &as)) {
        for (uint32_t i = 0; i < as.locations.count; i++)
            *CHECK_ALLOC(ARRAY_AT(&waits->locations, as.locations.first_id + i)) =
                KIND_AT(waits->functions, as.locations.locations[i].function);
    } else if (record->kind == RECORD_CALLS && record_decode(record, calls_record_code, &as)) {
        for (uint32_t i = 0; i < as.calls.count; i++) {
            const struct sample_call *call = &as.calls.calls[i];
            uint8_t kind = kind_with_caller(waits, call->location, call->caller);
            *CHECK_ALLOC(ARRAY_AT(&waits->calls, as.calls.first_id + i)) = kind;
        }
    }
}

enum wait_kind stack_waits_of(const struct stack_waits *waits, const struct sample *sample)
{
    return kind_with_caller(waits, sample->leaf, sample->caller) % WAIT_OF_WINDOWS;
}

void stack_waits_finish(struct stack_waits *waits)
{
    ARRAY_FINISH(&waits->modules);
    ARRAY_FINISH(&waits->functions);
    ARRAY_FINISH(&waits->locations);
    ARRAY_FINISH(&waits->calls);
}

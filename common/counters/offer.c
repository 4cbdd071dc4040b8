#include "common/counters/offer.h"

#include <string.h>

#include "common/counters/drivers.h"
#include "common/util/glob.h"
#include "common/util/macros.h"

static const char *correct_unit(const char *name, const char *unit)
{
    for (size_t i = 0; i < counter_driver_count; i++) {
        const struct unit_correction *units = counter_drivers[i].units;
        for (size_t k = 0; k < COUNT_OF(counter_drivers[i].units) && units[k].pattern; k++) {
            if (glob_matches(units[k].pattern, name) && strcmp(unit, "percent") != 0)
                return units[k].unit;
        }
    }
    return unit;
}

static const char *keep(struct counter_offer *offer, const char *text)
{
    uint32_t number = string_set_add(&offer->strings, text);
    return number ? string_set_get(&offer->strings, number) : NULL;
}

void counter_offer_add(struct counter_offer *offer, struct offered_counter counter)
{
    counter.unit = correct_unit(counter.name, counter.unit);
    counter.name = keep(offer, counter.name);
    counter.meaning = keep(offer, counter.meaning);
    if (counter.name && counter.meaning)
        (void)ARRAY_PUSH(&offer->counters, counter);
}

void counter_offer_finish(struct counter_offer *offer)
{
    ARRAY_FINISH(&offer->counters);
    string_set_finish(&offer->strings);
}

bool counter_unit_is_level(const char *unit)
{
    return strcmp(unit, "count") != 0 && strcmp(unit, "bytes") != 0 &&
           strcmp(unit, "cycles") != 0 && strcmp(unit, "nanoseconds") != 0;
}

size_t counter_storage_size(enum counter_storage storage)
{
    return storage == STORAGE_INT32 || storage == STORAGE_UINT32 || storage == STORAGE_FLOAT ? 4
                                                                                             : 8;
}

double counter_storage_read(enum counter_storage storage, const void *bytes)
{
    union {
        int32_t int32;
        int64_t int64;
        uint32_t uint32;
        uint64_t uint64;
        float float32;
        double float64;
    } as;
    memcpy(&as, bytes, counter_storage_size(storage));
    switch (storage) {
    case STORAGE_INT32:
        return as.int32;
    case STORAGE_INT64:
        return (double)as.int64;
    case STORAGE_UINT32:
        return as.uint32;
    case STORAGE_UINT64:
        return (double)as.uint64;
    case STORAGE_FLOAT:
        return as.float32;
    default:
        return as.float64;
    }
}

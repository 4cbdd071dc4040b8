#include "tests/accuracy/game/scenario.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/macros.h"

struct scenario scenario;

static const struct {
    const char *prefix;
    uint64_t *value;
} fields[] = {
#define LIST(name) {#name "=", &scenario.name},
    SCENARIO_FIELDS(LIST)
#undef LIST
};

static void read_argument(const char *argument)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        size_t length = strlen(fields[i].prefix);
        if (strncmp(argument, fields[i].prefix, length) == 0) {
            *fields[i].value = strtoull(argument + length, NULL, 10);
            return;
        }
    }
    errx(2, "unknown argument %s", argument);
}

void scenario_read(int count, char **arguments)
{
    for (int i = 0; i < count; i++)
        read_argument(arguments[i]);
}

/* The finaliser of SplitMix64. */
static uint64_t mix(uint64_t value)
{
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

double scenario_random(uint64_t stream, uint64_t index)
{
    return (double)(mix(mix(mix(scenario.seed + 1) + stream) + index) >> 11) * 0x1p-53;
}

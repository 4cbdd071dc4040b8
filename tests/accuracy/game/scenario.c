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

static uint64_t read_number(const char **text)
{
    char *end;
    uint64_t number = strtoull(*text, &end, 10);
    if (*end != ',')
        errx(2, "a stutter needs a number and a comma at '%s'", *text);
    *text = end + 1;
    return number;
}

static void read_stutter(const char *text)
{
    if (scenario.stutter_count == MAX_STUTTERS)
        errx(2, "more than %d stutters", MAX_STUTTERS);
    struct stutter *stutter = &scenario.stutters[scenario.stutter_count++];
    stutter->frame = read_number(&text);
    stutter->thread = (enum site_thread)read_number(&text);
    stutter->site = (enum site)read_number(&text);
    stutter->ns = read_number(&text);
    stutter->routine = text;
}

static void read_argument(const char *argument)
{
    if (strncmp(argument, "stutter=", strlen("stutter=")) == 0) {
        read_stutter(argument + strlen("stutter="));
        return;
    }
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

const struct stutter *stutter_at(enum site_thread thread, uint64_t frame)
{
    for (unsigned i = 0; i < scenario.stutter_count; i++) {
        if (scenario.stutters[i].thread == thread && scenario.stutters[i].frame == frame)
            return &scenario.stutters[i];
    }
    return NULL;
}

uint64_t stutter_more_ns(enum site_thread thread, uint64_t frame)
{
    const struct stutter *stutter = stutter_at(thread, frame);
    return stutter && stutter->site == SITE_NONE ? stutter->ns : 0;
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

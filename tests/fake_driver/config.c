#include "tests/fake_driver/config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/util/macros.h"

struct config config = {
    .valid_bits = 64,
    .period_ns = 1,
    .calibration = CALIBRATION_EXT,
    .group_size = 1,
    .vendor = 0x1002,
    .statistics = 1,
};

#define FIELD(name)         \
    {                       \
#name, &config.name \
    }

static const struct {
    const char *name;
    double *value;
} fields[] = {
    FIELD(valid_bits),       FIELD(period_ns),    FIELD(wrap_after_ms),
    FIELD(drift_ppm),        FIELD(calibration),  FIELD(calibration_error_ms),
    FIELD(noisy_readings),   FIELD(group_size),   FIELD(vendor),
    FIELD(unmap_at_exit),    FIELD(flush_us),     FIELD(statistics),
    FIELD(fail_call),        FIELD(trace),        FIELD(draw_ns),
    FIELD(descriptors_ns),   FIELD(constants_ns), FIELD(pipeline_ns),
    FIELD(signal_in_submit), FIELD(lost_fill),
};

static double *find_field(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (strlen(fields[i].name) == length && memcmp(fields[i].name, name, length) == 0)
            return fields[i].value;
    }
    return NULL;
}

void config_read(void)
{
    for (char *rest = getenv("FAKE_DRIVER"); rest && *(rest += strspn(rest, " "));) {
        size_t length = strcspn(rest, "=");
        double *value = find_field(rest, length);
        if (!value || !rest[length]) {
            fprintf(stderr, "FAKE_DRIVER: cannot understand '%s'\n", rest);
            exit(2);
        }
        *value = strtod(rest + length + 1, &rest);
    }
}

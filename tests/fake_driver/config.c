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
    .valu_busy = 50,
    .l2_hits = 80,
};

#define FIELD(name) {#name, &config.name}

static const struct {
    const char *name;
    double *value;
} fields[] = {
    FIELD(valid_bits),       FIELD(period_ns),
    FIELD(wrap_after_ms),    FIELD(drift_ppm),
    FIELD(calibration),      FIELD(calibration_error_ms),
    FIELD(noisy_readings),   FIELD(group_size),
    FIELD(vendor),           FIELD(unmap_at_exit),
    FIELD(flush_us),         FIELD(statistics),
    FIELD(fail_call),        FIELD(trace),
    FIELD(draw_ns),          FIELD(descriptors_ns),
    FIELD(constants_ns),     FIELD(pipeline_ns),
    FIELD(signal_in_submit), FIELD(lost_fill),
    FIELD(barrier_us),       FIELD(stamp_us),
    FIELD(query_copy_us),    FIELD(target_busy),
    FIELD(late_waits),       FIELD(early_acquire),
    FIELD(spin_in_present),  FIELD(refresh_hz),
    FIELD(restart_after_ms), FIELD(compile_us),
    FIELD(counters),         FIELD(lock_is_taken),
    FIELD(valu_busy),        FIELD(l2_hits),
    FIELD(executables),      FIELD(present_wait),
    FIELD(budget_mb),
};

/* The behaviours are the drivers'. The durations are made up. */
static const struct {
    const char *name;
    const char *settings;
} profiles[] = {
    {"radv", "vendor=0x1002 period_ns=10 barrier_us=30 query_copy_us=10"},
    {"anv", "vendor=0x8086 period_ns=52.0833 valid_bits=36 barrier_us=10 query_copy_us=5 "
            "target_busy=0.9"},
    {"nvidia", "vendor=0x10de barrier_us=2 early_acquire=1 spin_in_present=1"},
    {"tiler", "vendor=0x5143 period_ns=52.0833 valid_bits=48 stamp_us=20 late_waits=1"},
};

static double *find_field(const char *name, size_t length)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (strlen(fields[i].name) == length && memcmp(fields[i].name, name, length) == 0)
            return fields[i].value;
    }
    return NULL;
}

static void apply(const char *settings)
{
    for (char *rest = (char *)settings; rest && *(rest += strspn(rest, " "));) {
        size_t length = strcspn(rest, "=");
        double *value = find_field(rest, length);
        if (!value || !rest[length]) {
            fprintf(stderr, "FAKE_DRIVER: cannot understand '%s'\n", rest);
            exit(2);
        }
        *value = strtod(rest + length + 1, &rest);
    }
}

static void apply_profile(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        if (strcmp(profiles[i].name, name) == 0) {
            apply("refresh_hz=60");
            apply(profiles[i].settings);
            return;
        }
    }
    fprintf(stderr, "FAKE_PROFILE: there is no profile '%s'\n", name);
    exit(2);
}

void config_read(void)
{
    const char *profile = getenv("FAKE_PROFILE");
    const char *refresh_hz = getenv("FAKE_REFRESH_HZ");
    if (profile && *profile)
        apply_profile(profile);
    if (refresh_hz && *refresh_hz)
        config.refresh_hz = strtod(refresh_hz, NULL);
    apply(getenv("FAKE_DRIVER"));
}

/*
 * A context's hardware counters, by GL_AMD_performance_monitor or GL_INTEL_performance_query. The
 * rules of timeline.h for calls apply.
 */
#pragma once

#include "common/offers/gl_offer.h"
#include "gl_shim/state/driver.h"
#include "runtime/gpu/counter_plan.h"

/* One of the driver's objects, which serves one set, span after span. */
struct gl_counter_object {
    GLuint name;
    uint32_t set;
    bool is_taken;
    bool is_fetched;
    double values[COUNTER_LIMIT];
};

/* A span's part. All zero is a span that is not counted. */
struct gl_monitor {
    bool is_wanted;
    bool sits_out;   /* between two turns, so its counters are estimated and not lost */
    uint32_t object; /* an index plus one, or 0 */
};

/* All zero counts nothing. */
struct gl_hardware_counters {
    struct counter_plan *plan; /* NULL unless it is counting */
    const struct gl_driver *driver;
    enum gl_counter_api api;
    ARRAY(struct gl_counter_object) objects;
    ARRAY(GLuint) results;
    uint32_t turn, unfetched;
    uint64_t spans;
    bool program_counts;
    GLenum program_error; /* that drawprof has read in its place */
};

void gl_hardware_counters_start(struct gl_hardware_counters *counters,
                                const struct gl_driver *driver);

void gl_hardware_counters_begin(struct gl_hardware_counters *counters, struct gl_monitor *monitor);
void gl_hardware_counters_end(struct gl_hardware_counters *counters,
                              const struct gl_monitor *monitor);

/* False while the result is still to come. It never waits. */
bool gl_hardware_counters_fetch(struct gl_hardware_counters *counters,
                                const struct gl_monitor *monitor);

/* For one that the last of those has found unfinished, long after its span has run. */
void gl_hardware_counters_abandon(struct gl_hardware_counters *counters,
                                  const struct gl_monitor *monitor);

/* Adds the span's counters to the capture, or counts them as dropped. */
void gl_hardware_counters_send(const struct gl_hardware_counters *counters,
                               const struct gl_monitor *monitor, struct counted_pass pass);

/* Calls no driver. */
void gl_hardware_counters_release(struct gl_hardware_counters *counters,
                                  const struct gl_monitor *monitor);

/* Deletes the objects, of which none may be active, and counts no more. */
void gl_hardware_counters_stop(struct gl_hardware_counters *counters);

/* Calls no driver. */
void gl_hardware_counters_finish(struct gl_hardware_counters *counters);

/*
 * The life of a recording. Hooks count from the first call. The recorder's threads and the capture
 * appear only with the first real graphics work, and end with the process.
 */
#pragma once

#include <pthread.h>
#include <stdbool.h>

#include "common/capture/stage.h"
#include "common/settings/settings.h"

/* The settings of this process, read from the environment on first use. Any thread. */
const struct settings *recorder_settings(void);

/* False if calls to this API should go straight through: by a setting, or in a setuid program. */
bool recorder_wants(enum api api);

/* Starts the recording, once. Zones call it. */
void recorder_start(void);

/* True from the start until the process exits, and never in the forked child of a recording. */
bool recorder_is_running(void);

/* True once nothing more can be recorded. Locks may be held for ever then, after a fork. */
bool recorder_has_ended(void);

/* Starts a thread of drawprof's own, with all signals blocked and the C locale. It must end
 * with the recording, which joins it. */
bool recorder_spawn(const char *name, void (*run)(void));

/* How many of those are alive. */
unsigned recorder_thread_count(void);

/* For the ticker. Returns false, at once, when the recording is to end. A
 * second or more between two returns is recorded as a standstill of the process. */
bool recorder_sleep_until(uint64_t time_ns);
void recorder_ask_to_stop(void);

#define LOGGER_THREAD_NAME "drawprof-log"
#define TICKER_THREAD_NAME "drawprof-tick"
#define WRITER_THREAD_NAME "drawprof-write"
#define COLLECTOR_THREAD_NAME "drawprof-sample"
#define SCRIBE_THREAD_NAME "drawprof-scribe"

/*
 * The settings of this process and the state of its recording, which all of the runtime may ask
 * for, on any thread. Hooks count from the first call; recorder.h starts and ends the recording.
 */
#pragma once

#include "common/capture/stage.h"
#include "common/settings/settings.h"

/* Read from the settings file and the environment on first use. */
const struct settings *process_settings(void);

/* A line for each mistake in those. */
const char *process_setting_problems(void);

/* False if calls to this API should go straight through: by a setting, or in a setuid program. */
bool process_profiles(enum api api);

/* True from the start until the process exits, and never in the forked child of a recording. */
bool recording_is_running(void);

/* True once nothing more can be recorded. Locks may be held for ever then, after a fork. */
bool recording_has_ended(void);

void recording_set_running(void);
void recording_set_ended(void);

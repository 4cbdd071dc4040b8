#include "runtime/process/process.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "common/os/lock.h"
#include "common/os/process.h"

enum {
    NOT_STARTED,
    RUNNING,
    ENDED
};

static struct settings settings;
static char setting_problems[8192];
static bool disabled;
static atomic_int state;

/* The capture is the parent's. */
static void end_in_child(void)
{
    if (recording_is_running())
        recording_set_ended();
}

static void read_settings(void)
{
    os_error_state saved_error = os_save_error();
    settings_init(&settings);
    /* The environment of a setuid program belongs to someone with fewer rights. */
    disabled = os_process_is_privileged() || settings_say_disabled();

    struct text problems = TEXT_IN(setting_problems);
    for (size_t i = 0; i < setting_count && !disabled; i++) {
        const struct setting *setting = &setting_table[i];
        const char *value = getenv(setting->variable);
        char bytes[256];
        struct text problem = TEXT_IN(bytes);
        if (value && !setting_parse(setting, value, &settings, &problem))
            text_append(&problems, "%s: %s; going on with the default\n", setting->variable, bytes);
        setting_make_absolute(setting, &settings);
    }
    os_at_fork(NULL, NULL, end_in_child);
    os_restore_error(saved_error);
}

const struct settings *process_settings(void)
{
    static os_once once = OS_ONCE_INIT;
    os_run_once(&once, read_settings);
    return &settings;
}

const char *process_setting_problems(void)
{
    process_settings();
    return setting_problems;
}

bool process_profiles(enum api api)
{
    int other = api == API_VULKAN ? API_SETTING_GL : API_SETTING_VULKAN;
    return process_settings()->api != other && !disabled;
}

bool recording_is_running(void)
{
    return atomic_load_explicit(&state, memory_order_acquire) == RUNNING;
}

bool recording_has_ended(void)
{
    return atomic_load_explicit(&state, memory_order_relaxed) == ENDED;
}

void recording_set_running(void)
{
    atomic_store_explicit(&state, RUNNING, memory_order_release);
}

void recording_set_ended(void)
{
    atomic_store_explicit(&state, ENDED, memory_order_relaxed);
}

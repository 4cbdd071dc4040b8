#include "common/settings/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/os/file.h"
#include "common/os/process.h"
#include "common/settings/hotkey.h"
#include "common/settings/user_folders.h"
#include "common/util/ascii.h"

#define SETTING(name, option_name, setting_type, field)                            \
    .variable = "DRAWPROF_" name, .option = (option_name), .type = (setting_type), \
    .offset = offsetof(struct settings, field)

#define HOTKEY(name, option_name, field)                                                    \
    SETTING(name, option_name, SETTING_TEXT, field), .value_name = "KEY", .words = {"off"}, \
                                                     .is_hotkey = true

const struct setting setting_table[] = {
    {SETTING("OUT", "out", SETTING_TEXT, out), .fallback = "", .value_name = "PATH",
     .words = {"off"}, .is_path = true,
     .help = "the capture's file or folder, or off; by default in " OS_STATE_FOLDER "/drawprof"},
    {SETTING("MAX_MB", "max-mb", SETTING_NUMBER, max_mb), .fallback = "1024", .value_name = "MB",
     .minimum = 0.001, .maximum = 1e6,
     .help = "end the capture at this size; with --keep, stay within it"},
    {SETTING("FLIGHT", "flight", SETTING_FLAG, flight), .fallback = "0",
     .help = "cheap enough to leave on; implies --keep 300 and --log off"},
    {SETTING("KEEP", "keep", SETTING_NUMBER, keep_s), .fallback = "0", .flight_fallback = "300",
     .value_name = "S", .maximum = 1e6,
     .help = "keep the last S seconds, and those around hitches and marks; 0 is all"},
    {SETTING("FOLDER_MB", "folder-mb", SETTING_NUMBER, folder_mb), .fallback = "1024",
     .value_name = "MB", .minimum = 1, .maximum = 1e6,
     .help = "with --flight, remove the default folder's oldest flight captures beyond this size"},
    {SETTING("PAUSED", "paused", SETTING_FLAG, paused), .fallback = "0",
     .help = "record nothing until `drawprof control resume`"},
    {SETTING("LOG", "log", SETTING_TEXT, log), .fallback = "stderr", .flight_fallback = "off",
     .value_name = "PATH", .words = {"stderr", "off"}, .is_path = true,
     .help = "where the per-second lines go: stderr, a file or off"},
    {SETTING("INTERVAL", "interval", SETTING_NUMBER, interval_s), .fallback = "1",
     .value_name = "S", .minimum = 0.01, .maximum = 3600, .help = "seconds in a window"},
    {SETTING("API", "api", SETTING_CHOICE, api), .fallback = "all",
     .words = {"all", "vulkan", "gl", "off"},
     .help = "which API to profile; off leaves a program alone"},
    {SETTING("FRAME_END", "frame-end", SETTING_CHOICE, frame_end), .fallback = "auto",
     .words = {"auto", "present", "flush", "submit"},
     .help = "what ends a frame; auto takes presents, or else flushes of the front buffer"},
    {SETTING("ZONES", "zones", SETTING_CHOICE, zones), .fallback = "auto",
     .words = {"auto", "exact", "light"},
     .help = "time every call, or count all and sample their time; auto decides for each thread"},
    {SETTING("GPU", "gpu", SETTING_CHOICE, gpu), .fallback = "pass",
     .words = {"pass", "draw", "off"}, .help = "what gets GPU timestamps"},
    {SETTING("COUNTERS", "counters", SETTING_FLAG, counters), .fallback = "0",
     .help = "collect pipeline statistics"},
    {SETTING("HARDWARE_COUNTERS", "hardware-counters", SETTING_TEXT, hardware_counters),
     .fallback = "off", .yes = "auto", .value_name = "NAMES", .words = {"auto", "off"},
     .help =
         "the GPU's own counters: auto, or with commas names and globs from `drawprof counters`"},
    {SETTING("SHADER_STATS", "shader-stats", SETTING_FLAG, shader_stats), .fallback = "0",
     .help = "ask the driver's compiler for registers, spills and occupancy"},
    {SETTING("SHADER_DIR", "shader-dir", SETTING_TEXT, shader_dir), .fallback = "off",
     .yes = "shaders", .value_name = "DIR", .words = {"off"}, .is_path = true,
     .help = "write each shader into this folder, named by its hash"},
    {SETTING("SENSORS", "sensors", SETTING_TEXT, sensors), .fallback = "auto",
     .value_name = "WHERE", .words = {"auto", "off"}, .is_path = true, .is_input = true,
     .help = "read clocks, heat and power once a second: auto, off, or where sysfs is mounted"},
    {SETTING("DISPLAY_TIMES", "display-times", SETTING_CHOICE, display_times), .fallback = "auto",
     .flight_fallback = "off", .words = {"auto", "on", "off"},
     .help = "record when frames were shown, where the driver tells; auto leaves out Wayland"},
    {SETTING("SAMPLE", "sample", SETTING_TEXT, sample), .fallback = "auto", .value_name = "THREADS",
     .words = {"auto", "all", "off"},
     .help = "auto, all, off, or with commas: thread names, globs, main, start:GLOB"},
    {SETTING("SAMPLE_HZ", "sample-hz", SETTING_NUMBER, sample_hz), .fallback = "1000",
     .value_name = "HZ", .minimum = 1, .maximum = 10000, .help = "samples a second and thread"},
    {SETTING("SAMPLE_DELAY", "sample-delay", SETTING_NUMBER, sample_delay_s), .fallback = "0",
     .value_name = "S", .maximum = 1e6, .help = "start sampling after this many seconds"},
    {SETTING("SAMPLE_SECONDS", "sample-seconds", SETTING_NUMBER, sample_seconds), .fallback = "0",
     .value_name = "S", .maximum = 1e6, .help = "sample for this long; 0 is until exit"},
    {SETTING("SAMPLE_SOURCE", "sample-source", SETTING_CHOICE, sample_source), .fallback = "auto",
     .words = {"auto", "perf", "timer"}, .help = "how running threads are sampled"},
    {SETTING("SAMPLE_STACK_KB", "sample-stack-kb", SETTING_NUMBER, sample_stack_kb),
     .fallback = "32", .value_name = "KB", .minimum = 1, .maximum = 63,
     .help = "how much of the stack a sample copies"},
    {SETTING("SAMPLE_OUT", "sample-out", SETTING_TEXT, sample_out), .fallback = "",
     .yes = "samples", .value_name = "PREFIX", .words = {"off"}, .is_path = true,
     .help = "also write PREFIX.folded and PREFIX.txt"},
    {SETTING("STALL_MS", "stall-ms", SETTING_NUMBER, stall_ms), .fallback = "50",
     .value_name = "MS", .maximum = 1e9,
     .help = "a sample this long after the last present is a stall sample"},
    {SETTING("STAGES", "stages", SETTING_TEXT, stages), .fallback = "", .value_name = "RULES",
     .words = {"dolphin", "dosbox", "mgba", "retroarch", "yuzu"}, .is_path = true, .is_input = true,
     .help = "a file of stage rules, or a preset's name"},
    {SETTING("HUD", "hud", SETTING_FLAG, hud), .fallback = "0",
     .help = "draw a panel in the program's window"},
    {SETTING("HUD_HIDDEN", "hud-hidden", SETTING_FLAG, hud_hidden), .fallback = "0",
     .help = "as --hud, but start with the panel hidden"},
    {SETTING("HUD_CORNER", "hud-corner", SETTING_CHOICE, hud_corner), .fallback = "top-left",
     .words = {"top-left", "top-right", "bottom-left", "bottom-right"},
     .help = "where the panel sits"},
    {SETTING("HUD_SCALE", "hud-scale", SETTING_NUMBER, hud_scale), .fallback = "0",
     .value_name = "N", .maximum = 8, .help = "the panel's size; 0 follows the window"},
    {SETTING("HUD_LAYOUT", "hud-layout", SETTING_CHOICE, hud_layout), .fallback = "full",
     .words = {"full", "compact"}, .help = "compact is two lines: rate, limit and last hitch"},
    {SETTING("HUD_OPACITY", "hud-opacity", SETTING_NUMBER, hud_opacity), .fallback = "100",
     .value_name = "PERCENT", .maximum = 100, .help = "under 100 the panel is see-through"},
    {SETTING("HOTKEYS", "hotkeys", SETTING_CHOICE, hotkeys), .fallback = "auto",
     .words = {"auto", "on", "global", "off"},
     .help = "auto is on with --flight, --keep, --paused or --hud; global acts without the focus"},
    {HOTKEY("MARK_KEY", "mark-key", mark_key), .fallback = "Ctrl+Shift+End",
     .help = "the key that sets a mark, or off"},
    {HOTKEY("PAUSE_KEY", "pause-key", pause_key), .fallback = "Ctrl+Shift+Pause",
     .help = "the key that pauses and resumes the recording, or off"},
    {HOTKEY("HUD_KEY", "hud-key", hud_key), .fallback = "Ctrl+Shift+Home",
     .help = "the key that shows and hides the panel, or off"},
};
_Static_assert(COUNT_OF(setting_table) <= MAX_SETTINGS, "each needs a place for its origin");
const size_t setting_count = COUNT_OF(setting_table);

#define SPACES " \t\r\n"

static bool is_word(const char *value, const char *word)
{
    for (; *word; value++, word++) {
        if (*word != ascii_lower(*value))
            return false;
    }
    return *value == '\0';
}

static int find_word(const char *value, const char *const *words)
{
    for (int i = 0; words[i]; i++) {
        if (is_word(value, words[i]))
            return i;
    }
    return -1;
}

static bool means_yes(const char *value)
{
    return find_word(value, (const char *const[]){"1", "on", "true", "yes", NULL}) >= 0;
}

bool setting_means_no(const char *value)
{
    return find_word(value, (const char *const[]){"0", "off", "false", "no", NULL}) >= 0;
}

static bool trim(const char *value, char trimmed[PATH_MAX])
{
    value += strspn(value, SPACES);
    size_t length = strlen(value);
    while (length > 0 && strchr(SPACES, value[length - 1]))
        length--;
    memcpy(trimmed, value, MIN(length, PATH_MAX - 1));
    trimmed[MIN(length, PATH_MAX - 1)] = '\0';
    return length < PATH_MAX;
}

static bool parse_number(const struct setting *setting, const char *value, double *field)
{
    double number;
    bool valid =
        os_parse_number(value, &number) && number >= setting->minimum && number <= setting->maximum;
    if (valid)
        *field = number;
    return valid;
}

/* A setting that can be off takes any word for "no" as that, and "yes" as on or its default. */
static const char *spell_out(const struct setting *setting, const char *value)
{
    if (find_word("off", setting->words) < 0)
        return value;
    if (means_yes(value))
        return find_word("on", setting->words) >= 0 ? "on" : setting->yes ?: setting->fallback;
    return setting_means_no(value) ? "off" : value;
}

bool is_mistaken_for_path(const char *value)
{
    return value[0] == '-' || is_word(value, "stdout") || is_word(value, "stderr");
}

static bool is_output(const struct setting *setting)
{
    return setting->is_path && !setting->is_input;
}

static bool parse_trimmed(const struct setting *setting, const char *value, void *field)
{
    value = spell_out(setting, *value ? value : setting->fallback);
    int word = find_word(value, setting->words);

    switch (setting->type) {
    case SETTING_FLAG:
        if (!means_yes(value) && !setting_means_no(value))
            return false;
        *(bool *)field = means_yes(value);
        return true;
    case SETTING_NUMBER:
        return parse_number(setting, value, field);
    case SETTING_CHOICE:
        if (word >= 0)
            *(int *)field = word;
        return word >= 0;
    default:
        if (setting->is_hotkey && word < 0 && !hotkey_parse(value).symbol)
            return false;
        if (is_output(setting) && word < 0 && is_mistaken_for_path(value))
            return false;
        snprintf(field, PATH_MAX, "%s", word >= 0 ? setting->words[word] : value);
        return true;
    }
}

static void list_words(const struct setting *setting, struct text *text)
{
    for (int i = 0; setting->words[i]; i++) {
        const char *joint = i == 0 ? "" : setting->words[i + 1] ? ", " : " or ";
        text_append(text, "%s%s", joint, setting->words[i]);
    }
}

static void describe_valid(const struct setting *setting, const char *value, struct text *problem)
{
    switch (setting->type) {
    case SETTING_FLAG:
        text_append(problem, "0 or 1 (or on, off, true, false, yes, no)");
        break;
    case SETTING_NUMBER:
        text_append(problem, "a number from %.10g to %.10g", setting->minimum, setting->maximum);
        break;
    case SETTING_CHOICE:
        list_words(setting, problem);
        break;
    default:
        if (setting->is_hotkey) {
            text_append(problem, HOTKEY_SYNTAX);
        } else if (is_output(setting) && is_mistaken_for_path(value)) {
            text_append(problem, "a path%s", setting->words[1] ? ", " : " or ");
            list_words(setting, problem);
            text_append(problem, "; for a file of that name, put ./ first");
        } else {
            text_append(problem, "fewer than %d bytes", PATH_MAX);
        }
    }
}

static bool parse_field(const struct setting *setting, const char *value, void *field,
                        struct text *problem)
{
    char trimmed[PATH_MAX];
    if (trim(value, trimmed) && parse_trimmed(setting, trimmed, field))
        return true;

    trimmed[60] = '\0';
    text_make_printable(trimmed);
    text_append(problem, "\"%s\" is not valid: use ", trimmed);
    describe_valid(setting, trimmed, problem);
    return false;
}

bool setting_parse(const struct setting *setting, const char *value, struct settings *settings,
                   struct text *problem)
{
    return parse_field(setting, value, (char *)settings + setting->offset, problem);
}

bool setting_is_valid(const struct setting *setting, const char *value, struct text *problem)
{
    union {
        bool flag;
        double number;
        int choice;
        char text[PATH_MAX];
    } field;
    return parse_field(setting, value, &field, problem);
}

void setting_format(const struct setting *setting, const struct settings *settings,
                    struct text *text)
{
    const void *field = (const char *)settings + setting->offset;
    switch (setting->type) {
    case SETTING_FLAG:
        text_append(text, "%s", *(const bool *)field ? "on" : "off");
        break;
    case SETTING_NUMBER:
        text_append(text, "%.10g", *(const double *)field);
        break;
    case SETTING_CHOICE:
        text_append(text, "%s", setting->words[*(const int *)field]);
        break;
    default:
        text_append(text, "%s", (const char *)field);
    }
}

const struct setting *setting_named(const char *option)
{
    const struct setting *setting = setting_table;
    while (strcmp(setting->option, option) != 0)
        setting++;
    return setting;
}

void settings_init(struct settings *settings)
{
    for (size_t i = 0; i < setting_count; i++)
        parse_trimmed(&setting_table[i], "", (char *)settings + setting_table[i].offset);
}

bool setting_takes_as_path(const struct setting *setting, const char *value)
{
    value = spell_out(setting, value);
    return setting->is_path && value[0] && find_word(value, setting->words) < 0;
}

bool setting_expand_home(char path[PATH_MAX])
{
    char home[PATH_MAX], full[PATH_MAX];
    if (strncmp(path, "~/", 2) != 0 || !user_home_folder(home) ||
        snprintf(full, sizeof full, "%s%s", home, path + 1) >= PATH_MAX)
        return false;
    memcpy(path, full, strlen(full) + 1);
    return true;
}

bool setting_make_absolute(const struct setting *setting, struct settings *settings)
{
    char *path = (char *)settings + setting->offset;
    if (!setting_takes_as_path(setting, path))
        return false;
    bool is_expanded = setting_expand_home(path);
    return os_make_absolute(path) || is_expanded;
}

bool settings_want_hotkeys(const struct settings *settings)
{
    if (setting_means_no(settings->mark_key) && setting_means_no(settings->pause_key) &&
        setting_means_no(settings->hud_key))
        return false;
    if (settings->hotkeys != HOTKEYS_AUTO)
        return settings->hotkeys != HOTKEYS_OFF;
    return settings->flight || settings->keep_s > 0 || settings->paused || settings->hud ||
           settings->hud_hidden;
}

bool settings_say_disabled(void)
{
    const char *value = os_variable("DRAWPROF_DISABLE");
    char trimmed[PATH_MAX];
    return value && trim(value, trimmed) && trimmed[0] && !setting_means_no(trimmed);
}

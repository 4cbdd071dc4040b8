/* Every setting, from one table that serves the variables, the settings file and `run`. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

#include "common/util/text.h"

enum api_setting {
    API_SETTING_ALL,
    API_SETTING_VULKAN,
    API_SETTING_GL,
    API_SETTING_OFF
};
enum zones_setting {
    ZONES_AUTO,
    ZONES_EXACT,
    ZONES_LIGHT
};
enum gpu_setting {
    GPU_PASS,
    GPU_DRAW,
    GPU_OFF
};
enum display_times_setting {
    DISPLAY_TIMES_AUTO,
    DISPLAY_TIMES_ON,
    DISPLAY_TIMES_OFF
};
enum frame_end_setting {
    FRAME_END_AUTO,
    FRAME_END_PRESENT,
    FRAME_END_FLUSH,
    FRAME_END_SUBMIT
};
enum sample_source_setting {
    SAMPLE_SOURCE_AUTO,
    SAMPLE_SOURCE_PERF,
    SAMPLE_SOURCE_TIMER
};
enum hud_corner {
    HUD_TOP_LEFT,
    HUD_TOP_RIGHT,
    HUD_BOTTOM_LEFT,
    HUD_BOTTOM_RIGHT
};
enum hud_layout {
    HUD_FULL,
    HUD_COMPACT
};

enum hotkeys_setting {
    HOTKEYS_AUTO,
    HOTKEYS_ON,
    HOTKEYS_GLOBAL,
    HOTKEYS_OFF
};

enum {
    MAX_SETTINGS = 64,
    SETTING_PROBLEM_SIZE = 384, /* holds all that setting_parse has to say */
};

/* A text setting holds a keyword such as "off" in lower case, or else what the user gave. */
struct settings {
    char out[PATH_MAX]; /* "" for the default folder, "off", a folder or a file */
    double max_mb;
    bool flight;
    double keep_s; /* 0: all */
    double folder_mb;
    bool paused;
    char log[PATH_MAX]; /* "stderr", "off" or a file */
    double interval_s;
    int api;       /* enum api_setting */
    int frame_end; /* enum frame_end_setting */
    int zones;     /* enum zones_setting */
    int gpu;       /* enum gpu_setting */
    bool counters;
    char hardware_counters[PATH_MAX]; /* "off", or a list in which "auto" may stand */
    bool shader_stats;
    char shader_dir[PATH_MAX]; /* "off" or a folder */
    char sensors[PATH_MAX];    /* "auto", "off" or the folder of sysfs */
    int display_times;         /* enum display_times_setting */
    char sample[PATH_MAX];     /* "auto", "all", "off" or a list */
    double sample_hz;
    double sample_delay_s;
    double sample_seconds; /* 0: until exit */
    int sample_source;     /* enum sample_source_setting */
    double sample_stack_kb;
    char sample_out[PATH_MAX]; /* "" for none */
    double stall_ms;
    char stages[PATH_MAX]; /* "" for none */
    bool hud;
    bool hud_hidden;
    int hud_corner;     /* enum hud_corner */
    double hud_scale;   /* 0: by the window's size */
    int hud_layout;     /* enum hud_layout */
    double hud_opacity; /* of its background, in percent */
    int hotkeys;        /* enum hotkeys_setting */
    /* Each is "off", or for hotkey_parse. */
    char mark_key[PATH_MAX], pause_key[PATH_MAX], hud_key[PATH_MAX];
};

enum setting_type {
    SETTING_FLAG,   /* its field is a bool */
    SETTING_NUMBER, /* a double */
    SETTING_CHOICE, /* an int */
    SETTING_TEXT,   /* a char[PATH_MAX] */
};

struct setting {
    const char *variable;
    const char *option;
    enum setting_type type;
    size_t offset;
    const char *fallback;
    const char *flight_fallback; /* optional: in its place with --flight */
    const char *yes;             /* optional: what "yes" means, where the fallback is off */
    const char *value_name;
    const char *help;
    const char *words[6]; /* up to five choices, or keywords of a text setting */
    double minimum, maximum;
    bool is_path;  /* relative to the folder that the program starts in */
    bool is_input; /* a path of something to read */
    bool is_hotkey;
};

extern const struct setting setting_table[];
extern const size_t setting_count;

/* By the name of its option, which must exist. */
const struct setting *setting_named(const char *option);

void settings_init(struct settings *settings);

/* On a bad value, leaves `settings` alone and appends what is valid to `problem`. */
bool setting_parse(const struct setting *setting, const char *value, struct settings *settings,
                   struct text *problem);

/* As setting_parse, but it keeps nothing. */
bool setting_is_valid(const struct setting *setting, const char *value, struct text *problem);

/* Appends the setting's value, as the user would write it. */
void setting_format(const struct setting *setting, const struct settings *settings,
                    struct text *text);

/* Whether a value is a path, and no keyword. */
bool setting_takes_as_path(const struct setting *setting, const char *value);

bool setting_means_no(const char *value);

/* Whether the name of a file to write is rather a stream's, or an option after a forgotten value.
 */
bool is_mistaken_for_path(const char *value);

/* Replaces a leading "~/", which a shell leaves after "=" and in quotes. Returns whether it did. */
bool setting_expand_home(char path[PATH_MAX]);

/* Keeps a relative path right after a chdir. Returns whether it changed the setting. */
bool setting_make_absolute(const struct setting *setting, struct settings *settings);

/* `auto` wants them where there is something for a player to do, and some key must be set. */
bool settings_want_hotkeys(const struct settings *settings);

/* Whether DRAWPROF_DISABLE is set to anything but a word for "no". */
bool settings_say_disabled(void);
